import { overlapping, union } from './spans.js';
import { snap, type Clip, type Cue, type Selection, type Span, type Timeline } from './timeline.js';

/** A clip, and when it plays in the finished video. */
export interface PlacedClip extends Clip {
  readonly plays: Span;
}

/** Translates between the recordings' time, which a timeline keeps, and the finished video's. */
export class Playback {
  readonly clips: PlacedClip[] = [];
  readonly duration: number = 0;
  private readonly byRecording: Record<string, PlacedClip[]> = {};

  constructor(private readonly timeline: Timeline) {
    for (const clip of timeline.clips) {
      const start = this.duration;
      this.duration += (clip.end - clip.start) / clip.speed;
      const placed = { ...clip, plays: { start, end: this.duration } };
      this.clips.push(placed);
      (this.byRecording[clip.mediaId] ??= []).push(placed);
    }
  }

  /** The stretches of the recordings that play during these spans of the video. */
  select(spans: readonly Span[]): Selection {
    const ordered = union(spans);
    const selection: Record<string, Span[]> = {};
    for (const clip of this.clips) {
      for (const span of overlapping(ordered, clip.plays)) {
        const [start, end] = [toRecorded(clip, span.start), toRecorded(clip, span.end)];
        if (start < end) (selection[clip.mediaId] ??= []).push({ start, end });
      }
    }
    return selection;
  }

  /** When a stretch of a recording plays, if any of it does. */
  locate(mediaId: string, span: Span): Span | undefined {
    const clips = overlapping(this.byRecording[mediaId] ?? [], span);
    const [first, last] = [clips[0], clips.at(-1)];
    return first && last && { start: toPlayed(first, span.start), end: toPlayed(last, span.end) };
  }

  /** When a moment of a recording plays, or else the next moment of it that is not cut. */
  startOf({ mediaId, at }: { mediaId: string; at: number }): number | undefined {
    return this.locate(mediaId, { start: at, end: Infinity })?.start;
  }

  /** The captions in the video's time. One whose words were all cut is left out. */
  captions(): Cue[] {
    const shown = Object.entries(this.timeline.captions?.cues ?? {}).flatMap(([mediaId, cues]) =>
      cues.flatMap((cue) => {
        const span = this.locate(mediaId, cue);
        return span ? [{ ...span, text: cue.text }] : [];
      }),
    );
    return shown.sort((a, b) => a.start - b.start);
  }

  /** The titles in the video's time. */
  titles(): Cue[] {
    return this.timeline.titles.flatMap(({ mediaId, at, duration, text }) => {
      const start = this.startOf({ mediaId, at });
      if (start === undefined) return [];
      return [{ start, end: Math.min(start + duration, this.duration), text }];
    });
  }
}

function within({ start, end }: Span, moment: number): number {
  return Math.min(Math.max(moment, start), end);
}

function toPlayed(clip: PlacedClip, recorded: number): number {
  return clip.plays.start + (within(clip, recorded) - clip.start) / clip.speed;
}

function toRecorded(clip: PlacedClip, played: number): number {
  return snap(clip.start + (within(clip.plays, played) - clip.plays.start) * clip.speed);
}
