import { ratioOf } from '../ffmpeg/inspect.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Picture } from '../video.entities.js';

const FULL_HD = { long: 1920, short: 1080 };
const FOR_SOUND_ALONE = { width: 1280, height: 720, frameRate: 30 };

export type Size = Pick<Picture, 'width' | 'height'>;

/** The frame of the finished video. */
export interface Canvas extends Size {
  readonly frameRate: number;
  readonly fit: Timeline['frame']['fit'];
}

/** Takes its detail and frame rate from the first picture, up to full HD. */
export function canvasFor({ aspect, fit }: Timeline['frame'], first?: Picture | null): Canvas {
  const { width, height, frameRate } = first ?? FOR_SOUND_ALONE;
  const ratio = ratioOf(aspect) ?? width / height;
  const stretch = Math.max(ratio, 1 / ratio);
  const short = Math.min(width, height, FULL_HD.short, FULL_HD.long / stretch);
  const [across, down] = ratio >= 1 ? [short * stretch, short] : [short, short * stretch];
  return { width: even(across), height: even(down), frameRate, fit };
}

/** The size at which a picture covers the canvas, or fits inside it. */
export function scaledFor(canvas: Omit<Canvas, 'frameRate'>, picture: Size): Size {
  const choose = canvas.fit === 'crop' ? Math.max : Math.min;
  const scale = choose(canvas.width / picture.width, canvas.height / picture.height);
  return { width: even(picture.width * scale), height: even(picture.height * scale) };
}

/** H.264 takes only even sizes. */
function even(pixels: number): number {
  return Math.max(2, 2 * Math.round(pixels / 2));
}
