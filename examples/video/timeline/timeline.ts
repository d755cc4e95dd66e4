/** Clips begin and end on multiples of this many milliseconds, so sound can be cut exactly. */
export const TICK = 10;

export const ASPECTS = ['original', '16:9', '9:16', '1:1', '4:5', '4:3'] as const;
export const CAPTION_STYLES = ['plain', 'bold', 'yellow', 'boxed'] as const;

export type CaptionStyle = (typeof CAPTION_STYLES)[number];

type Upload = { id: string; kind: string; duration: number };

/** A stretch of time in milliseconds, from `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Stretches of each recording, by its id. They are in order, and none overlap. */
export type Selection = Readonly<Record<string, readonly Span[]>>;

/** A stretch of a recording that is in the video. */
export interface Clip extends Span {
  readonly mediaId: string;
  readonly speed: number;
  /** 1 is as recorded, and 0 is silent. */
  readonly volume: number;
}

/** Plain text, and when it shows. */
export interface Cue extends Span {
  readonly text: string;
}

/** Shows for `duration` from the moment `at` of a recording, or the next moment that is not cut. */
export interface Title {
  readonly mediaId: string;
  readonly at: number;
  readonly duration: number;
  readonly text: string;
}

/**
 * A project's document. Every moment in it is in a recording's own time, which no edit changes:
 * that is what keeps captions and titles in step. Clips stay in the order of their recording.
 */
export interface Timeline {
  readonly clips: readonly Clip[];
  readonly frame: { readonly aspect: (typeof ASPECTS)[number]; readonly fit: 'crop' | 'pad' };
  readonly titles: readonly Title[];
  readonly captions: {
    readonly style: CaptionStyle;
    /** How many times they were made a quarter larger, or smaller if it is negative. */
    readonly size?: number;
    /** By the id of the recording. */
    readonly cues: Readonly<Record<string, readonly Cue[]>>;
  } | null;
}

export const EMPTY_TIMELINE: Timeline = {
  clips: [],
  frame: { aspect: 'original', fit: 'pad' },
  titles: [],
  captions: null,
};

export function snap(milliseconds: number): number {
  return Math.round(milliseconds / TICK) * TICK;
}

/** The timeline with the whole of an upload added at its end, if that is a recording. */
export function append(timeline: Timeline, upload: Upload): Timeline {
  if (upload.kind === 'subtitles') return timeline;
  const clip = { mediaId: upload.id, start: 0, end: upload.duration, speed: 1, volume: 1 };
  return { ...timeline, clips: [...timeline.clips, clip] };
}

/** Those of the uploads that the video uses. It plays them in the order of their upload. */
export function recordingsIn<T extends Upload>({ clips }: Timeline, media: readonly T[]): T[] {
  const used = new Set(clips.map(({ mediaId }) => mediaId));
  return media.filter(({ id }) => used.has(id));
}

/** A time for people, to a tenth of a second: 0:07.5, 12:00 or 1:02:03. */
export function timecode(milliseconds: number): string {
  const tenths = Math.round(milliseconds / 100);
  const hours = Math.floor(tenths / 36_000);
  const rest = new Date((tenths % 36_000) * 100).toISOString().slice(14, 21).replace(/\.0$/, '');
  return hours > 0 ? `${hours}:${rest}` : rest.replace(/^0/, '');
}

/** Reads 1:02:03, 02:03.5 or 02:03,500 as seconds. */
export function secondsOf(clock: string): number {
  const parts = clock.replace(',', '.').split(':');
  return parts.reduce((seconds, part) => seconds * 60 + Number(part), 0);
}
