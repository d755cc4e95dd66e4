import { isDeepStrictEqual } from 'node:util';
import { clausesOf } from '../../shared/reading/clauses.js';
import type { Command } from '../editing/commands.js';
import { takesBack } from './doubts.js';
import { ONCE_DONE, piecesOf, type Piece } from './pieces.js';
import { isBackground } from './remarks.js';
import { inContext, type Request } from './requests.js';
import { THINGS } from './things.js';

/** What the agent lists when it does not understand. The tests read each example. */
export const ABILITIES = [
  'cut silences: "Cut the silences"',
  'trim: "Remove the first 5 seconds", "Remove 0:10 to 0:20" or "Keep only 0:10 to 0:20"',
  'change the speed: "Speed it up 1.5x" or "Slow down the last 10 seconds to half speed"',
  'change the volume: "Set the volume to 80%" or "Mute 0:10 to 0:20"',
  'reframe: "Make it vertical" or "Reframe to 1:1 with bars"',
  'add a title: "Add the title \'Launch day\' for 5 seconds"',
  'add plain, bold, yellow or boxed captions: "Add bold captions" or "Make the captions bigger"',
  'take edits back: "Undo that", "Remove the captions", "Remove the titles" or "Start over"',
];

/** Far more than a brief of 50 commands has. It bounds the time that reading takes. */
const MOST_CLAUSES = 200;
const MAX_LOST = 10;
/** In "+6 dB", the sign would be taken for a part of the word. */
const SIGN = /(?<=^|\s)[+-](?=\d[\d.]{0,5} ?db\b)/gi;
/** Twice in a row, as in "no more pauses, cut them all", these are one request. */
const SAID_TWICE = ['cut_silences', 'reframe', 'remove'];
const UNDO_FIRST = '"Undo that" first, if it is to replace the last edit';
/** Clauses that ask for no edit: "leave the sound as it is", "edit it as follows". */
const NO_EDIT = `do not change|touch [the audio|sound|volume|speed, anything else], nothing fancy,
  leave|keep [the audio|sound|volume|speed|rest, everything else]
  [alone|unchanged|untouched, the same, as it? be], keep the rest, keep the same? wording|words,
  edit [it|this, the|my video|project] [as follows, like this], go through the whole? video,
  tidy|clean|tighten it|this up, a? few|couple of? things|edits|changes,
  apply|make|do|perform [the following, these] edits|changes|steps? [in order]?`;
const AGAIN = `do|apply|make? the same thing|edit? again|here?, do? that|it again, repeat that,
  do|apply? the same thing|edit? as|to|for|on|with before|this one|project|video?`;

/** A brief as commands. "Then" starts a batch, whose times refer to the result of the one before. */
export interface Reading {
  readonly batches: Command[][];
  /** The first parts that were not understood. */
  readonly lost: string[];
  /** What must be added to the parts that were. */
  readonly missing: string[];
  /** The parts that only give a reason. */
  readonly remarks: string[];
}

/** Whether the command overwrites a setting, and so takes the place of what was there. */
function replaces(command: Command): boolean {
  if ('factor' in command) return !command.relative && !command.ranges;
  if ('style' in command) return !!(command.style ?? command.language ?? command.file);
  return command.command === 'reframe' || (command.command === 'add_title' && !!command.reword);
}

/** Adds a command to its batch, or to an earlier command there if that is what it speaks of. */
function add(batch: Command[], command: Command, { plain, isApart }: Piece): void {
  const last = batch.at(-1);
  const kept = batch.find((each) => each.command === 'trim' && each.mode === 'keep');
  const keepsToo = !plain.has('trim|cut|shorten|limit') && !(isApart && plain.has('only'));
  if (kept && 'mode' in kept && 'mode' in command && command.mode === 'keep' && keepsToo) {
    // "Keep this and keep that" keeps both. Apart, each would cut what the other keeps.
    kept.ranges.push(...command.ranges);
  } else if (last?.command === 'add_captions' && command.command === 'add_captions') {
    // After "add captions", the next request may say how.
    if (!command.restyle || last.style || last.size) batch.push(command);
    else Object.assign(last, { style: command.style, size: command.size });
  } else if (!SAID_TWICE.includes(command.command) || !isDeepStrictEqual(last, command)) {
    batch.push(command);
  }
}

function record(reading: Reading, request: Request, before?: Request): void {
  const { words, plain, meaning } = request;
  const { batches, lost, missing } = reading;
  const isInstead = plain.starts('instead') || plain.slice(-1).is('instead');
  if (!meaning) lost.push(words.text);
  else if (!meaning.command) missing.push(`For "${words.text}", say ${meaning.missing}.`);
  else if (meaning.command === 'undo') batches.push([meaning], []);
  else if (isInstead && !replaces(meaning) && before?.meaning?.command !== 'undo') {
    missing.push(`For "${words.text}", say ${UNDO_FIRST}.`);
  } else add(batches.at(-1)!, meaning, request);
}

/** Reads a brief from left to right. `earlier` is the brief that "do the same" refers to. */
export function readBrief(brief: string, earlier?: string): Reading {
  const signed = brief.replace(SIGN, (sign) => (sign === '+' ? 'up ' : 'down '));
  const clauses = clausesOf(signed, THINGS, () => true);
  const unread = clauses.splice(MOST_CLAUSES).map(({ words }) => words.text);
  const reading: Reading = { batches: [[]], lost: [], missing: [], remarks: [] };
  const { batches, lost, missing, remarks } = reading;
  const pieces = piecesOf(clauses);
  let before: Request | undefined;
  for (const [index, piece] of pieces.entries()) {
    const isInTurn = piece.words.starts('next|finally|afterwards, after that');
    if (isInTurn || piece.joint.has('then') || before?.words.starts(ONCE_DONE)) batches.push([]);
    if (before && takesBack(piece, before)) lost.push(piece.words.text);
    if (piece.plain.isRead || piece.plain.is(NO_EDIT)) continue;
    if (earlier !== undefined && piece.plain.is(AGAIN)) {
      const repeated = readBrief(earlier);
      batches.push(...repeated.batches);
      lost.push(...repeated.lost);
      missing.push(...repeated.missing);
      continue;
    }
    const request = inContext(piece, before);
    const following = pieces.slice(index + 1).find(({ plain }) => !plain.isRead);
    const next = following && inContext(following, request);
    if (isBackground(request, before, next)) remarks.push(piece.words.text);
    else record(reading, request, before);
    before = request;
  }
  return {
    ...reading,
    batches: batches.filter((batch) => batch.length > 0),
    lost: [...lost, ...unread].slice(0, MAX_LOST),
  };
}
