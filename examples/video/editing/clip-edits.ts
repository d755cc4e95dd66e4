import { counted } from '../../shared/counted.js';
import { Playback } from '../timeline/playback.js';
import { rework } from '../timeline/spans.js';
import { recordingsIn, timecode, type Span } from '../timeline/timeline.js';
import { NotApplicable, type Bench, type CommandOf, type Edit, type Range } from './commands.js';

export const LIMITS = { speed: { min: 0.25, max: 4 }, volume: { min: 0, max: 4 } };

/** The moment of the video that a command means by this number of seconds. */
export function momentOf(seconds: number, { duration }: Playback): number {
  const moment = seconds < 0 ? duration + seconds * 1000 : seconds * 1000;
  if (moment >= duration) {
    throw new NotApplicable(`the video ends at ${timecode(duration)}, before ${timecode(moment)}`);
  }
  return Math.max(0, moment);
}

function spanOf({ start = 0, end = Infinity }: Range, video: Playback): Span {
  const span = {
    start: momentOf(start, video),
    end: end < 0 ? momentOf(end, video) : Math.min(end * 1000, video.duration),
  };
  if (span.end <= span.start) throw new NotApplicable('a range must end after it starts');
  return span;
}

function describe(spans: readonly Span[]): string {
  if (spans.length > 5) return counted(spans.length, 'range');
  return spans.map(({ start, end }) => `${timecode(start)}–${timecode(end)}`).join(', ');
}

function requireSound({ timeline, media }: Bench): void {
  const isAudible = recordingsIn(timeline, media).some(({ hasSound }) => hasSound);
  if (!isAudible) throw new NotApplicable('the video has no sound');
}

export function cutSilences(bench: Bench): Edit {
  requireSound(bench);
  const { timeline, silences = {} } = bench;
  const playback = new Playback(timeline);
  const remaining = Object.entries(silences).flatMap(([mediaId, spans]) =>
    spans.flatMap((span) => playback.locate(mediaId, span) ?? []),
  );
  if (remaining.length === 0) throw new NotApplicable('I found none');
  const total = remaining.reduce((sum, { start, end }) => sum + end - start, 0);
  return {
    clips: rework(timeline.clips, silences, (piece, silent) => (silent ? null : piece)),
    note: `Cut ${counted(remaining.length, 'silence')}, ${(total / 1000).toFixed(1)} s in all.`,
  };
}

export function trim({ timeline, before }: Bench, { mode, ranges }: CommandOf<'trim'>): Edit {
  const spans = ranges.map((range) => spanOf(range, before));
  const keep = mode === 'keep';
  return {
    clips: rework(timeline.clips, before.select(spans), (piece, selected) =>
      selected === keep ? piece : null,
    ),
    note: `${keep ? 'Kept only' : 'Removed'} ${describe(spans)}.`,
  };
}

export function adjust(bench: Bench, command: CommandOf<'change_speed' | 'change_volume'>): Edit {
  const { factor, relative, ranges } = command;
  const setting = command.command === 'change_speed' ? 'speed' : 'volume';
  const { min, max } = LIMITS[setting];
  const show = (value: number): string =>
    setting === 'speed' ? `${Number(value.toFixed(2))}×` : `${Math.round(value * 100)}%`;
  if (setting === 'volume') requireSound(bench);

  const spans = (ranges ?? [{}]).map((range) => spanOf(range, bench.before));
  const values = new Set<string>();
  const clips = rework(bench.timeline.clips, bench.before.select(spans), (piece, selected) => {
    if (!selected) return piece;
    const value = Number((relative ? piece[setting] * factor : factor).toFixed(4));
    if (!(value >= min && value <= max)) {
      throw new NotApplicable(`${show(value)} is outside ${show(min)} to ${show(max)}`);
    }
    values.add(show(value));
    return { ...piece, [setting]: value };
  });
  const where = ranges ? ` for ${describe(spans)}` : '';
  return { clips, note: `Set the ${setting} to ${[...values].join(' and ')}${where}.` };
}
