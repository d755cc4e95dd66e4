import { Phrase } from '../../shared/reading/phrase.js';
import { hasUnclearPart, isLimit, isSecondOf, isThroughout, mayMeanPart } from './doubts.js';
import { COMPLAINT, read, type Piece } from './pieces.js';
import { ADD, CAPTIONS, MAKE, PART, REMOVE, SILENCES, SOUND, type Meaning } from './vocabulary.js';

/** A piece that has been read in the light of the one before. */
export interface Request extends Piece {
  /** Its verb, or the one that it borrowed, which the next may borrow too. */
  readonly verb?: Phrase;
}

const LENDS = `${REMOVE}, ${ADD}, take|turn out|off, no|mute|keep|make|set|play,
  speed|slow up|down`;
const VERB = `${LENDS}, ${MAKE}, unmute|shorten|speed|slow|undo|take|reframe|crop|would|on|too,
  ${CAPTIONS}|title it|this|the, boost|lower|raise|increase|reduce|double, start|end it|at|over`;
const TOPIC = `the? ${CAPTIONS}|title, ${SOUND}, ${SILENCES}`;
const THAT_PART = `that|this|those|the whole? ${PART}|seconds|minutes, from? there`;
const PRONOUN = `${THAT_PART}, it there, it|them|those|that|this, the? ones`;
const WHICH_PART = { missing: 'which part "it" is, or "the whole video"' };

/** The first reading that is a command, or else the first that says what is missing. */
function best(...readings: (Meaning | undefined)[]): Meaning | undefined {
  return readings.find((each) => each?.command) ?? readings.find(Boolean);
}

/** Reads the words with what `earlier` mentions in place of their pronoun, or after them. */
function readAbout(words: Phrase, earlier: Phrase, ...topics: string[]): Meaning | undefined {
  const mentions = topics.flatMap((topic) => earlier.slice().take(topic) ?? []);
  const head = words.slice();
  const tail = head.cut(PRONOUN) ?? new Phrase();
  return mentions.length > 0 ? read(head, ...mentions, tail.trim('', 'instead')) : undefined;
}

/** "The first minute is dull, so speed it up" speaks of what the remark has named. */
function afterRemark({ plain, meaning }: Piece, remark: Phrase): Meaning | undefined {
  if (remark.has('#File') && (!meaning || meaning.command === 'add_captions')) {
    return readAbout(plain, remark, '#File');
  }
  const isThatPart = plain.has(THAT_PART);
  if (plain.has('whole|entire|everything|throughout, the video') && !isThatPart) return meaning;
  if (meaning?.command && !isThroughout(meaning) && !plain.has(PRONOUN)) return meaning;
  const about = isThatPart ? undefined : readAbout(plain, remark, TOPIC, '#Range');
  const said = best(about, readAbout(plain, remark, '#Range'), meaning);
  return mayMeanPart(said, plain, remark) ? WHICH_PART : said;
}

/** "Remove the silences and the titles" lends its verb to the second request. */
function withVerb(piece: Piece, verb: Phrase, before: Piece): Meaning | undefined {
  const { plain, joint, meaning } = piece;
  const borrowed = read(verb, plain);
  const isListed = joint.text === ',';
  if (isSecondOf(before, { ...piece, meaning: borrowed })) return undefined;
  if (isListed && plain.is('#Range')) return undefined;
  if (!meaning?.command || !verb.starts(`${REMOVE}, take|turn|no`)) return best(borrowed, meaning);
  // "Cut the pauses, captions" and "remove the pauses and bold captions" could go either way.
  if (isListed) return borrowed?.command && !verb.is('no') ? undefined : meaning;
  if (meaning.command === 'add_captions') return verb.is('no') ? undefined : borrowed;
  return best(borrowed, meaning);
}

function afterCommand(piece: Piece, before: Piece, verb?: Phrase): Meaning | undefined {
  const { plain, meaning, isApart } = piece;
  const isThatPart = plain.has(`${THAT_PART}, them|those`) && !plain.has(CAPTIONS);
  if (isThatPart && before.plain.has('#Range')) {
    if (before.plain.starts(REMOVE)) return undefined;
    return readAbout(plain, before.plain, '#Range') ?? meaning;
  }
  if (!meaning?.command && plain.has(PRONOUN)) {
    return readAbout(plain, before.plain, TOPIC) ?? meaning;
  }
  if (hasUnclearPart(piece, before)) return WHICH_PART;
  if (isApart) return meaning;
  // An unquoted title may run on, as in "Fast and Loud".
  const isDictated = before.meaning?.command === 'add_title' && !before.plain.has('#Quoted|#Time');
  if (isDictated && (verb || plain.starts('#Capital'))) return { missing: 'the title in quotes' };
  if (isLimit(piece, before)) return undefined;
  return verb ? withVerb(piece, verb, before) : meaning;
}

/** Reads a piece in the light of the one before, from which it may take its verb or its "it". */
export function inContext(piece: Piece, before?: Request): Request {
  const { plain, isApart } = piece;
  const hasVerb = plain.has(VERB) || plain.orders('#Infinitive #Determiner|it|to|up|down');
  const borrowed = hasVerb || isApart ? undefined : before?.verb;
  let { meaning } = piece;
  if (before?.meaning?.command && !before.plain.has(COMPLAINT)) {
    meaning = afterCommand(piece, before, borrowed);
  } else if (before && !plain.has(COMPLAINT)) {
    meaning = afterRemark(piece, before.plain);
  }
  // A bare "2x" is a speed, unless the volume has just been spoken of.
  const isOfSound = before?.plain.has(`${SOUND}, louder|quieter`);
  if (/^[\d.]+ ?[x×]/i.test(plain.text) && !isOfSound) meaning ??= read(plain, new Phrase('speed'));
  return { ...piece, meaning, verb: borrowed ?? plain.slice().lead(LENDS) };
}
