import type { Clip, Selection, Span } from './timeline.js';

/** The index of the first item that passes a test which all later items pass too. */
function firstIndex<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Those of `ordered` that share time with `span`. They must not overlap each other. */
export function overlapping<T extends Span>(ordered: readonly T[], span: Span): T[] {
  return ordered.slice(
    firstIndex(ordered, ({ end }) => end > span.start),
    firstIndex(ordered, ({ start }) => start >= span.end),
  );
}

/** The same time in order, with spans that touch or overlap joined. */
export function union(spans: readonly Span[]): Span[] {
  const joined: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** What becomes of a piece of a clip. `null` cuts it. */
type Change = (piece: Clip, selected: boolean) => Clip | null;

/** Splits clips at the edges of a selection, changes each piece, and rejoins those that still fit. */
export function rework(clips: readonly Clip[], selection: Selection, change: Change): Clip[] {
  const result: Clip[] = [];
  const add = (clip: Clip, start: number, end: number, selected: boolean): void => {
    const piece = start < end ? change({ ...clip, start, end }, selected) : null;
    if (!piece) return;
    const last = result.at(-1);
    const continues = last?.end === piece.start && playAlike(last, piece);
    result.push(continues ? { ...result.pop()!, end: piece.end } : piece);
  };
  for (const clip of clips) {
    let done = clip.start;
    for (const span of overlapping(selection[clip.mediaId] ?? [], clip)) {
      const start = Math.max(span.start, clip.start);
      add(clip, done, start, false);
      done = Math.min(span.end, clip.end);
      add(clip, start, done, true);
    }
    add(clip, done, clip.end, false);
  }
  return result;
}

/** Whether two clips come from one recording, at one speed and volume. */
export function playAlike(a: Clip, b: Clip): boolean {
  return a.mediaId === b.mediaId && a.speed === b.speed && a.volume === b.volume;
}
