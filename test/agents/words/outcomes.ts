import { parseRequest } from '../../../examples/drive/rules/parse-request.js';
import { readGoal } from '../../../examples/panel/estimates/read-goal.js';
import { mend } from '../../../examples/panel/estimates/draft.js';
import { questionSchema } from '../../../examples/panel/questions/question.js';
import { LIMITS } from '../../../examples/video/editing/clip-edits.js';
import type { Command, Range } from '../../../examples/video/editing/commands.js';
import { readBrief } from '../../../examples/video/rules/read-brief.js';

/** A value of a drive's plan in short. */
export function short(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const {
    is,
    plural,
    written: _,
    single: __,
    unnamed: ___,
    ...rest
  } = value as Record<string, unknown>;
  if (is === 'pronoun') return plural ? 'them' : 'it';
  const inner = Object.values(rest).map(short).filter(Boolean).join(' ') || 'there';
  return is === 'folder' || is === 'contents' ? `${is}(${inner})` : inner;
}

/** What changes nothing is left out, and a request followed by its wait is that wait. */
function drive(text: string) {
  const { steps, unknown, gap } = parseRequest(text);
  if (unknown.length > 0 || gap) return unknown.length > 0 ? 'refuse' : 'ask';
  // Each request is the first of its conversation, so the drive asks what "it" or "the folder" is.
  const { target, folder } = { target: undefined, folder: undefined, ...steps[0] };
  if (/^(?:it|them|there|\w+\(there\))$/.test(short(target)) || short(folder) === 'there')
    return 'ask';
  return steps
    .filter((step) => step.do !== 'tell')
    .map((step) => short({ ...step, said: '', recipient: '' }).replace(/ them\b/, ' it'))
    .join('; ')
    .replace(/\brequest ([^;]+); awaitUpload(?=;|$)/, 'awaitUpload $1');
}

function panel(text: string) {
  const { draft, unread } = readGoal(text);
  if (!draft || unread || !questionSchema.safeParse(mend(draft, 'free_text').draft).success)
    return 'unready';
  const { type, options = [], n } = draft;
  return [type, ...options.map(({ label }) => label), n].filter(Boolean).join(' | ');
}

function edit(command: Command): unknown[] {
  const spans = (ranges: Range[] = []) =>
    ranges.map(({ start, end }) => `${String(start ?? '').replace('-', '~')}-${end ?? ''}`);
  switch (command.command) {
    case 'cut_silences':
      return ['silences', command.minSeconds];
    case 'trim':
      return [command.mode, ...spans(command.ranges)];
    case 'change_speed':
    case 'change_volume': {
      const factor = (command.relative ? 'x' : '=') + Number(command.factor.toFixed(2));
      return [command.command.slice(7), factor, ...spans(command.ranges)];
    }
    case 'reframe':
      return ['reframe', command.aspect, command.fit];
    case 'add_title': {
      const { reword, text, at, seconds } = command;
      return [reword ? 'retitle' : 'title', text, at && `@${at}`, seconds && `${seconds}s`];
    }
    case 'add_captions': {
      const { restyle, style, size, language, file } = command;
      const sized = size && (size === 'larger' ? 'size up' : 'size down');
      return [restyle ? style && 'restyle' : 'captions', style, sized, language, file];
    }
    case 'remove':
      return ['no', command.what];
    case 'undo':
      return ['undo'];
  }
}

function isBeyondLimits(command: Command) {
  if (!('factor' in command)) return false;
  const { min, max } = LIMITS[command.command === 'change_speed' ? 'speed' : 'volume'];
  return command.factor < min || command.factor > max;
}

function video(text: string) {
  const { batches, lost, missing } = readBrief(text);
  // A factor beyond the limits is read, but the agent does not apply it, and says why.
  const changesNothing = batches.flat().every(isBeyondLimits);
  if (lost.length + missing.length > 0 || changesNothing) return 'fail';
  return batches
    .flat()
    .map((command) => edit(command).filter(Boolean).join(' '))
    .join('; ');
}

/** What each agent makes of a request, as the files of this folder write it. */
export const OUTCOMES = { drive, panel, video };
