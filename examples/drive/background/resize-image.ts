import { importOptional, Refusal } from 'errand-a2a';
import { IMAGE_FORMATS, type ImageFormat, type Shape } from '../store/drive.entities.js';
import { MAX_SIDE } from '../store/renditions.js';

const TIME_LIMIT_SECONDS = 60;

/** SVG is left out: it is a document, which can refer to other files and take any time to draw. */
const READABLE = ['jpeg', 'png', 'webp', 'gif', 'tiff', 'heif'];

/** Fits an image into a box, upright and never enlarged. A `Refusal` blames the image itself. */
export async function resizeImage(
  path: string,
  shape: Shape,
  maxPixels: number,
): Promise<{ bytes: Buffer; format: ImageFormat; width: number; height: number }> {
  const { default: sharp } = await importOptional('sharp', () => import('sharp'));
  const source = await sharp(path, { limitInputPixels: false })
    .metadata()
    .catch(() => undefined);
  if (!source || !READABLE.includes(source.format)) {
    throw unusable('it is not a JPEG, PNG, WebP, AVIF, GIF or TIFF image');
  }
  if (source.width * source.height > maxPixels) {
    const limit = maxPixels.toLocaleString('en');
    const size = `${source.width} × ${source.height}`;
    throw unusable(`at ${size}, it is over the limit of ${limit} pixels`);
  }

  const format = shape.format ?? IMAGE_FORMATS.find((each) => each === source.format) ?? 'png';
  const image = sharp(path, { limitInputPixels: maxPixels, autoOrient: true, failOn: 'error' })
    .timeout({ seconds: TIME_LIMIT_SECONDS })
    .resize(shape.width ?? MAX_SIDE, shape.height ?? MAX_SIDE, {
      fit: 'inside',
      withoutEnlargement: true,
    });
  if (format === 'jpeg') image.flatten({ background: 'white' });
  try {
    const { data, info } = await image.toFormat(format).toBuffer({ resolveWithObject: true });
    return { bytes: data, format, width: info.width, height: info.height };
  } catch (error) {
    if (source.compression === 'hevc') {
      throw unusable('it is a HEIC image, which this server cannot read. Export it as a JPEG');
    }
    // The library's own message can hold the path.
    const slow = (error as Error).message.includes('timeout');
    throw unusable(slow ? `it took over ${TIME_LIMIT_SECONDS} s` : 'it is damaged or cut short');
  }
}

function unusable(reason: string): Refusal {
  return new Refusal('IMAGE_UNUSABLE', reason);
}
