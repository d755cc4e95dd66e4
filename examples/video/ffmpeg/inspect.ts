import { Refusal } from 'errand-a2a';
import { z } from 'zod';
import { snap } from '../timeline/timeline.js';
import type { Contents, Picture } from '../video.entities.js';
import { upload, type Workshop } from './ffmpeg.js';

const LONGEST_SIDE = 8192;
const USUAL_FRAME_RATE = 30;

const streamSchema = z.object({
  index: z.number(),
  codec_type: z.string().optional(),
  width: z.number().default(0),
  height: z.number().default(0),
  sample_aspect_ratio: z.string().default(''),
  avg_frame_rate: z.string().default(''),
  color_space: z.string().optional(),
  color_primaries: z.string().optional(),
  color_transfer: z.string().optional(),
  disposition: z.object({ attached_pic: z.number() }),
  side_data_list: z.array(z.object({ rotation: z.number().optional() })).default([]),
});

const reportSchema = z.object({
  streams: z.array(streamSchema),
  format: z.object({ format_name: z.string(), duration: z.coerce.number().optional() }),
});
type Report = z.output<typeof reportSchema>;

async function probe(workshop: Workshop, path: string): Promise<Report> {
  const args = ['-of', 'json', '-show_streams', '-show_format', ...upload(path)];
  return reportSchema.parse(JSON.parse(await workshop.ffprobe(args)));
}

export async function inspect(workshop: Workshop, path: string): Promise<Contents> {
  const { streams, format } = await probe(workshop, path);
  // An audio file's cover art is a video stream too.
  const video = streams.find((s) => s.codec_type === 'video' && !s.disposition.attached_pic);
  const hasSound = streams.some(({ codec_type }) => codec_type === 'audio');
  if (!video && !hasSound) throw unusable('The file has neither picture nor sound.');

  // A browser's recording states no length, and that of bare audio is a guess from its bit rate.
  const stated = ['mp3', 'aac'].includes(format.format_name) ? undefined : format.duration;
  const duration = snap(1000 * (stated ?? (await measure(workshop, path))));
  if (!(duration >= 100)) throw unusable('The file plays for less than a tenth of a second.');
  const picture = video ? pictureOf(video) : null;
  return { kind: picture ? 'video' : 'audio', duration, hasSound, picture, cues: null };
}

async function measure(workshop: Workshop, path: string): Promise<number> {
  const args = [...upload(path), '-c', 'copy', '-progress', 'pipe:1', '-f', 'null', '-'];
  const reports = [...(await workshop.ffmpeg(args)).matchAll(/^out_time_us=(\d+)/gm)];
  return Number(reports.at(-1)?.[1]) / 1e6;
}

function pictureOf(stream: z.output<typeof streamSchema>): Picture {
  const across = Math.round(stream.width * (ratioOf(stream.sample_aspect_ratio) ?? 1));
  const turned = stream.side_data_list.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
  const [width, height] = turned ? [stream.height, across] : [across, stream.height];
  if (Math.min(width, height) < 16 || Math.max(width, height) > LONGEST_SIDE) {
    throw unusable(`The picture is ${width}×${height}. A side has 16 to ${LONGEST_SIDE} pixels.`);
  }
  const rate = Math.round(ratioOf(stream.avg_frame_rate) ?? 0);
  const frameRate = rate >= 15 && rate <= 60 ? rate : USUAL_FRAME_RATE;
  return { stream: stream.index, width, height, frameRate };
}

/** Reads "4:3" or "30000/1001". ffprobe writes a zero where it does not know. */
export function ratioOf(text: string): number | undefined {
  const [above, below] = text.split(/[:/]/).map(Number);
  return above && below ? above / below : undefined;
}

function unusable(message: string): Refusal {
  return new Refusal('UNREADABLE_MEDIA', message, { httpStatus: 422 });
}

/** The matrices that the filter `scale` converts between, with its names for them. */
const MATRICES: Partial<Record<string, string>> = {
  bt709: 'bt709',
  smpte170m: 'bt601',
  bt470bg: 'bt601',
  bt2020nc: 'bt2020',
};

/** How a picture's numbers become colours, as the filters take it. */
export interface Colours {
  /** For `scale`. */
  readonly matrix: string;
  /** For `setparams`. */
  readonly tags: string;
}

export const HD_COLOURS = coloursFor('bt709');

/** Where a picture does not say, it has what players assume for its size. */
export async function coloursOf(
  workshop: Workshop,
  path: string,
  picture: Picture | null,
): Promise<Colours> {
  if (!picture) return HD_COLOURS;
  const { streams } = await probe(workshop, path);
  const { color_space: space = '', color_primaries, color_transfer } = streams[picture.stream]!;
  const assumed = Math.min(picture.width, picture.height) > 576 ? 'bt709' : 'smpte170m';
  return coloursFor(MATRICES[space] ? space : assumed, color_primaries, color_transfer);
}

function coloursFor(space: string, primaries?: string, transfer?: string): Colours {
  const known = (name = ''): string => (/^(?!unknown|reserved)[\w-]+$/.test(name) ? name : 'bt709');
  const light = `color_primaries=${known(primaries)}:color_trc=${known(transfer)}`;
  return { matrix: MATRICES[space]!, tags: `range=tv:colorspace=${space}:${light}` };
}
