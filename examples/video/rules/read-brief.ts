import { isDeepStrictEqual } from 'node:util';
import { plain } from '../../shared/reading/courtesies.js';
import { type Part, readRequest } from '../../shared/reading/read-request.js';
import type { Command } from '../editing/commands.js';
import { GRAMMAR, remedyFor } from './grammar.js';
import type { Meaning } from './vocabulary.js';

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
const WHICH_PART = 'which part "it" is, or "the whole video"';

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
    const {
      words,
      joint,
      meaning = parts.length === 1 ? remedyFor(plain(words)) : undefined,
    } = part;
    const doubt = meaning?.command ? doubtAbout(meaning, part, parts[at - 1]) : meaning?.missing;
    if (joint.has('#Then')) batches.push([]);
    if (doubt) missing.push(`For "${words.text}", say ${doubt}.`);
    else if (meaning?.command === 'undo') batches.push([meaning], []);
    else if (meaning?.command) add(batches.at(-1)!, meaning, part);
    else if (earlier !== undefined && plain(words).is(AGAIN)) {
      const repeated = readBrief(earlier);
      batches.push(...repeated.batches);
      lost.push(...repeated.lost);
      missing.push(...repeated.missing);
    } else if (part.isRemark) remarks.push(words.text);
    else if (!plain(words).is(NO_EDIT)) lost.push(words.text);
  }
  return { ...reading, batches: batches.filter((batch) => batch.length > 0) };
}

/** What a command must make clear, in the light of the one before. */
function doubtAbout(command: Command, part: Part<Meaning>, before?: Part<Meaning>): string | false {
  const { words, joint, borrowed, isApart } = part;
  const last = before?.meaning;
  const adds = command.command === 'trim' || ('relative' in command && command.relative);
  if (adds && words.has('instead') && last?.command !== 'undo') return UNDO_FIRST;
  if (isApart || !before || !last?.command) return false;
  // In "vertical and square" the second would replace the first.
  const replaces = command.command === 'reframe' || ('file' in command && !!command.file);
  if (borrowed && replaces && last.command === command.command) return 'which of the two you want';
  // In "cut the pauses, 0:10 to 0:20", the range could be a limit or another request.
  if (borrowed && joint.is('#Comma') && words.is('from? #Range')) return 'what to do with it';
  // In "remove the first minute with no sound", the last words may say which part is meant.
  const isOfPart = before.words.has('#Range') && !before.words.has('keep');
  if (joint.is('with') && (isOfPart || 'text' in last)) return 'each edit in a sentence of its own';
  // An unquoted title may run on, as in "Fast and Loud".
  const isDictated = 'text' in last && !before.words.has('#Quoted|#Time');
  if (isDictated && words.starts('#Capital')) return 'the title in quotes';
  if (!('factor' in last)) return false;
  // In "make the first minute louder and faster", the range may or may not hold for both.
  if (!last.ranges) return (before.words.is('mute') || words.starts('only')) && WHICH_PART;
  const isNamed = words.has('whole|entire|everything|video|#Range, the speed|volume|audio');
  return 'factor' in command && !isNamed && !part.topic && WHICH_PART;
}

/** Adds a command to its batch, or to the one before it if that is what it speaks of. */
function add(batch: Command[], command: Command, { words }: Part<Meaning>): void {
  const last = batch.at(-1);
  const kept = batch.find((each) => each.command === 'trim' && each.mode === 'keep');
  const keepsToo = 'mode' in command && command.mode === 'keep';
  if (kept?.command === 'trim' && keepsToo && !words.has('trim|cut|shorten|limit|only')) {
    // "Keep this and keep that" keeps both. Apart, each would cut what the other keeps.
    kept.ranges.push(...command.ranges);
  } else if (last?.command === 'add_captions' && 'size' in command && command.restyle) {
    // After "add captions", the next request may say how.
    if (last.style ?? last.size) batch.push(command);
    else Object.assign(last, { style: command.style, size: command.size });
  } else if (!SAID_TWICE.includes(command.command) || !isDeepStrictEqual(last, command)) {
    batch.push(command);
  }
}
