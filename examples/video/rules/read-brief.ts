import { isDeepStrictEqual } from 'node:util';
import { plain } from '../../shared/reading/courtesies.js';
import { type Part, readRequest } from '../../shared/reading/read-request.js';
import type { Command } from '../editing/commands.js';
import { GRAMMAR, remedyFor } from './grammar.js';
import { AMOUNT, type Meaning } from './vocabulary.js';

/** In "+6 dB", the sign would be taken for a part of the word. */
const SIGN = /(?<=^|\s)[+-](?=\d[\d.]{0,5} ?db\b)/gi;
/** Twice in a row, as in "no more pauses, cut them all", these are one request. */
const SAID_TWICE = ['cut_silences', 'reframe', 'remove'];
/** Clauses that ask for no edit. */
const NO_EDIT = `leave|keep the rest [alone|unchanged, as it? be]?, go through the whole? video,
  edit [it|this, the|my video|project] [as follows, like this], tidy|clean|tighten it|this up,
  a? few|couple of? things|edits|changes, apply|make|do [the following, these] edits|changes?`;
const AGAIN = `do|apply|make? the same thing|edit? again|here?, do? that|it again, repeat that,
  do|apply? the same thing|edit? as|to|for|on|with before|this one|project|video?`;
const UNDO_FIRST = '"Undo that" first, if it is to replace the last edit';
const TOO = 'too, as well';
const ONLY = 'only|just for|in? #Range, for|in? #Range only';
const WHICH_PART = 'which part "it" is, or "the whole video"';

type Said = Part<Meaning>;

/** A brief as commands. "Then" starts a batch, whose times refer to the result of the one before. */
export interface Reading {
  readonly batches: Command[][];
  /** The parts that were not understood. */
  readonly lost: string[];
  /** What must be added to the parts that were. */
  readonly missing: string[];
  readonly remarks: string[];
}

/** Reads a brief. `earlier` is the brief that "do the same" refers to. */
export function readBrief(brief: string, earlier?: string): Reading {
  const reading: Reading = { batches: [[]], lost: [], missing: [], remarks: [] };
  const { batches, lost, missing, remarks } = reading;
  const signed = brief.replace(SIGN, (sign) => (sign === '+' ? 'up ' : 'down '));
  const parts = readRequest(signed, GRAMMAR);
  for (const [at, part] of parts.entries()) {
    const { words, joint } = part;
    const meaning = part.meaning ?? (parts.length === 1 ? remedyFor(plain(words)) : undefined);
    const doubt = meaning?.command
      ? doubtAbout(meaning, part, parts.slice(0, at))
      : meaning?.missing;
    if (joint.has('#Then')) batches.push([]);
    if (doubt) missing.push(`For "${words.text}", say ${doubt}.`);
    else if (meaning?.command === 'undo') batches.push([meaning], []);
    else if (meaning?.command) add(batches.at(-1)!, meaning, part);
    else if (earlier !== undefined && plain(words).is(AGAIN)) {
      const repeated = readBrief(earlier);
      batches.push(...repeated.batches);
      lost.push(...repeated.lost);
      missing.push(...repeated.missing);
    } else if (part.isRemark && !words.ends(TOO) && !isDictated(parts[at - 1]))
      remarks.push(words.text);
    else if (!plain(words).is(NO_EDIT)) lost.push(words.text);
  }
  return { ...reading, batches: batches.filter((batch) => batch.length > 0) };
}

/** An unquoted title may run on, as in "Fast and Loud". */
function isDictated(part?: Said): boolean {
  return part?.meaning?.command === 'add_title' && !part.words.has('#Quoted|#Time');
}

/** What a command must make clear, in the light of those before. */
function doubtAbout(command: Command, part: Said, earlier: Said[]): string | false {
  const [{ words, joint, borrowed, topic }, before] = [part, earlier.at(-1)];
  const last = before?.meaning;
  const isAfterCut = !!last && 'mode' in last && last.mode === 'remove';
  const adds = command.command === 'trim' || ('relative' in command && command.relative);
  const edits = earlier.filter(({ meaning }) => meaning && meaning.command !== 'undo');
  if (adds && words.has('instead') && last?.command !== 'undo') return UNDO_FIRST;
  if (command.command === 'undo' && edits.length > 1) return 'only the edits that you want';
  if ('factor' in command && words.has('rest') && !isAfterCut) return WHICH_PART;
  if (!before || !last?.command) return false;
  if (maySharePart(command, part, before)) return WHICH_PART;
  // "Mute it, but keep the first minute" spares that minute, and does not ask to cut the rest.
  const spares = words.starts('keep #Range') && (joint.has('but') || isAfterCut);
  if (spares || (words.is(ONLY) && last.command !== 'reframe')) return 'whether to cut the rest';
  // In "vertical and square" the second would replace the first.
  const clashes = !!topic && 'style' in last && !!last.style && !words.has('bold');
  const isAnother = !!borrowed || clashes || words.ends(TOO) || words.has('version, it #Word for');
  const replaces = last.command === command.command && /reframe|add_/.test(last.command);
  if (isAnother && replaces && !words.has('#Time|#Range|bigger|smaller'))
    return 'which of the two you want';
  return !part.isApart && mayBeOne(part, before) && 'each edit in full, in a sentence of its own';
}

/** In "make the first minute louder and faster", the range may or may not hold for both. */
function maySharePart(command: Command, part: Said, before: Said): boolean {
  const { words, isApart, borrowed, topic } = part;
  const isAfterPace = 'factor' in before.meaning! && ('factor' in command || 'text' in command);
  if (words.has('#Range')) {
    const isOpen = !!borrowed || words.has('it') || before.words.is('mute');
    return isAfterPace && isOpen && !isApart && !before.words.has('#Range');
  }
  if (topic || words.has('whole|entire|everything|video|#Time, the speed|volume|audio|start|end'))
    return false;
  if (isAfterPace && before.words.has('#Range')) return !isApart || words.has('it');
  return !isApart && before.words.starts('for|in|during|at #Range|#Time');
}

/** Whether the second clause of a sentence may only go on with the first. */
function mayBeOne({ words, joint, borrowed }: Said, before: Said): boolean {
  const isOfPart = before.words.has('#Range|#Quoted|title') && !before.words.has('keep');
  return (
    // "Cut the pauses, 0:10 to 0:20", and "make it 20% faster and louder".
    (!!borrowed && joint.is('#Comma') && words.is('from? #Range')) ||
    (!!borrowed &&
      (before.words.has(AMOUNT) ? words.is('#Word|#Range') : words.has(`by ${AMOUNT}`))) ||
    // "Remove the first minute with no sound".
    (joint.is('with') && isOfPart) ||
    (isDictated(before) && words.starts('#Capital, slow|speed up|down'))
  );
}

/** Adds a command to its batch, or to the one before it if that is what it speaks of. */
function add(batch: Command[], command: Command, { words, topic }: Said): void {
  const last = batch.at(-1);
  const kept = batch.find((each) => each.command === 'trim' && each.mode === 'keep');
  const keepsToo = 'mode' in command && command.mode === 'keep';
  if (kept?.command === 'trim' && keepsToo && !words.has('trim|cut|shorten|limit|only')) {
    // "Keep this and keep that" keeps both. Apart, each would cut what the other keeps.
    kept.ranges.push(...command.ranges);
  } else if (last?.command === 'add_captions' && 'size' in command && (command.restyle ?? topic)) {
    // After "add captions", the next request may say how.
    const { style, size, language = last.language, file = last.file } = command;
    if (last.style ?? last.size) batch.push(command);
    else Object.assign(last, { style, size, language, file });
  } else if (!SAID_TWICE.includes(command.command) || !isDeepStrictEqual(last, command)) {
    batch.push(command);
  }
}
