import { isDeepStrictEqual } from 'node:util';
import { plain } from '../../shared/reading/courtesies.js';
import { type Part, readRequest } from '../../shared/reading/read-request.js';
import type { Command } from '../editing/commands.js';
import { GRAMMAR, remedyFor } from './grammar.js';
import { AMOUNT, type Meaning } from './vocabulary.js';

/** In "+6 dB", the sign would be taken for a part of the word. */
const SIGN = /(?<=^|\s)[+-](?=\d[\d.]{0,5} ?db\b)/gi;
/** Clauses that ask for no edit. */
const NO_EDIT = `leave|keep the rest [alone|unchanged, as it? be]?, go through the whole? video,
  edit [it|this, the|my video|project] [as follows, like this], tidy|clean|tighten it|this up,
  a? few|couple of? things|edits|changes, apply|make|do [the following, these] edits|changes?`;
const AGAIN = `do|apply|make? the same thing|edit? again|here?, do? that|it again, repeat that,
  do|apply? the same thing|edit? as|to|for|on|with before|this one|project|video?`;
const UNDO_FIRST = '"Undo that" first, if it is to replace the last edit';
const TOO = 'too, as well';
/** After "mute it", these may say where that holds, and not ask for a cut. */
const LIMIT = `only|just|keep|skip|exclude|omit for|in? #Range, for|in? #Range only,
  start|stop at #Time, remove|hide|keep it|them for? #Range`;
const NAMES_ITS_PART = 'whole|entire|everything|video|#Time, the speed|volume|audio|start|end';
const WHICH_PART = 'which part "it" is, or "the whole video"';

type Said = Part<Meaning>;
/** A brief as commands. "Then" starts a batch, whose times refer to the result of the last. */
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
    const [{ words, joint, isRemark }, said] = [part, parts.slice(0, at)];
    const meaning = part.meaning ?? (parts.length === 1 ? remedyFor(plain(words)) : undefined);
    const doubt = meaning?.command ? doubtAbout(meaning, part, said) : meaning?.missing;
    if (joint.has('#Then')) batches.push([]);
    if (isQuestion(part)) lost.push(words.text);
    else if (doubt) missing.push(`For "${words.text}", say ${doubt}.`);
    else if (meaning?.command === 'undo') batches.push([meaning], []);
    else if (meaning?.command) add(batches.at(-1)!, meaning, part);
    else if (earlier !== undefined && plain(words).is(AGAIN)) {
      const repeated = readBrief(earlier);
      batches.push(...repeated.batches);
      lost.push(...repeated.lost);
      missing.push(...repeated.missing);
    } else if (isRemark && !words.ends(TOO) && !isDictated(said.at(-1))) remarks.push(words.text);
    else if (!plain(words).is(NO_EDIT)) lost.push(words.text);
  }
  return { ...reading, batches: batches.filter((batch) => batch.length > 0) };
}

/** "No sound?" asks how the video is, and not for an edit. */
function isQuestion({ words, isApart, isAsked }: Said): boolean {
  return isApart && !!isAsked && (words.starts('no|without') || words.is('#Word #Word? gone|off'));
}

/** An unquoted title may run on, as in "Fast and Loud". */
function isDictated(part?: Said): boolean {
  return part?.meaning?.command === 'add_title' && !part.words.has('#Quoted|#Time');
}

/** What a command must make clear, in the light of what was said before. */
function doubtAbout(command: Command, part: Said, said: Said[]): string | false {
  const [{ words, joint, borrowed, topic }, before] = [part, said.at(-1)];
  const last = before?.meaning;
  const isAfterCut = last?.command === 'trim' && last.mode === 'remove';
  const adds = command.command === 'trim' || ('relative' in command && command.relative);
  const edits = said.filter(({ meaning }) => meaning && meaning.command !== 'undo');
  if (adds && words.has('instead') && last?.command !== 'undo') return UNDO_FIRST;
  if (command.command === 'undo' && edits.length > 1) return 'only the edits that you want';
  if ('factor' in command && words.has('rest') && !isAfterCut) return WHICH_PART;
  if (!before || !last?.command) return false;
  if (maySharePart(command, part, before)) return WHICH_PART;
  const maySpare = isAfterCut || 'factor' in last || joint.has('but');
  const mayLimit = words.has('keep #Range') ? maySpare : /add_|change_|cut_/.test(last.command);
  if (mayLimit && !joint.has('#Then') && plain(words).is(LIMIT)) return 'whether to cut any of it';
  // In "vertical and square" the second would replace the first.
  const clashes = !!topic && 'style' in last && !!last.style && !words.has('bold');
  const isAnother = !!borrowed || clashes || words.ends(TOO) || words.has('version, it #Word for');
  const replaces = last.command === command.command && /reframe|add_/.test(last.command);
  if (isAnother && replaces && !words.has('#Time|#Range|bigger|smaller')) return 'only one of them';
  return !part.isApart && mayGoOn(part, before) && 'each edit in full, in a sentence of its own';
}

/** In "make the first minute louder and faster", the range may or may not hold for both. */
function maySharePart(command: Command, { words, isApart, ...part }: Said, before: Said): boolean {
  const isAlike = 'factor' in before.meaning! && ('factor' in command || 'text' in command);
  const isOpen = !!part.borrowed || words.has('it');
  if (!isApart && before.words.is('mute')) return true;
  if (words.has('#Range')) return isAlike && isOpen && !isApart && !before.words.has('#Range');
  if (part.topic || words.has(NAMES_ITS_PART)) return false;
  if (isAlike && before.words.has('#Range')) return !isApart || words.has('it');
  return !isApart && before.words.starts('for|in|during|at #Range|#Time');
}

/** "Cut the pauses, 0:10 to 0:20", "20% faster and louder", "cut the last minute with no sound". */
function mayGoOn({ words, joint, borrowed }: Said, before: Said): boolean {
  if (isDictated(before) && words.starts('#Capital, slow|speed up|down')) return true;
  if (joint.has('but') && words.starts('first #Verb')) return true;
  if (joint.is('with')) return before.words.has('#Range|title') && !before.words.has('keep');
  const shares = before.words.has(AMOUNT) ? words.is('#Word|#Range') : words.has(`by ${AMOUNT}`);
  return !!borrowed && (shares || (joint.is('#Comma') && words.is('from? #Range')));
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
  } else if ('factor' in command || !isDeepStrictEqual(last, command)) {
    // "No more pauses, cut them all" is one request.
    batch.push(command);
  }
}
