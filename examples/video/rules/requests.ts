import { Phrase } from '../../shared/reading/phrase.js';
import { SHAPE } from './picture.js';
import { COMPLAINT, read, type Piece } from './pieces.js';
import { ADD, CAPTIONS, MAKE, PART, REMOVE, SILENCES, SOUND, type Meaning } from './vocabulary.js';

/** A piece that has been read in the light of the one before. */
export interface Request extends Piece {
  /** Its verb, or the one that it borrowed, which the next may borrow too. */
  readonly verb?: Phrase;
}

const LENDS = `${REMOVE}, ${ADD}, take out|off, mute|keep|make|set|play, speed|slow up|down`;
const VERB = `${LENDS}, ${MAKE}, unmute|shorten|speed|slow|undo|take|reframe|crop|would|on|too|no,
  ${CAPTIONS}|title it|this|the, boost|lower|raise|increase|reduce|double, start|end it|at|over`;
const TOPIC = `the? ${CAPTIONS}|title, ${SOUND}, ${SILENCES}, #File`;
const THAT_PART = `that|this|those|the whole? ${PART}|seconds|minutes, from? there`;
const PRONOUN = `${THAT_PART}, it there, it|them|those|that|this, the? ones`;
const OVERLAYS = 'music|noise|hum|echo|logo|watermark';
/** What a command cannot single out. "It" may stand for one of these, and not for the video. */
export const UNREACHABLE = `#Time|#Range|intro|outro|beginning|ending|middle|half|part|section,
  at the start|end, ${OVERLAYS}|background|guest|speaker|places`;

const WHICH_PART = { missing: 'which part "it" is, or "the whole video"' };

/** Whether the command changes the speed, the volume or the pauses all through the video. */
export function isThroughout(meaning?: Meaning): boolean {
  if (meaning?.command === 'cut_silences') return true;
  return meaning !== undefined && 'factor' in meaning && !meaning.ranges;
}

/** Reads the words with these topics in place of their pronoun, or after them if they have none. */
function readAbout(words: Phrase, ...topics: (Phrase | undefined)[]): Meaning | undefined {
  const known = topics.filter((topic) => topic !== undefined);
  if (known.length === 0) return undefined;
  const rest = words.slice();
  const tail = rest.cut(PRONOUN) ?? new Phrase();
  return read(rest, ...known, tail.trim('', 'instead'));
}

/** "The first minute is dull, so speed it up" speaks of what the remark has named. */
function afterRemark({ plain, meaning }: Piece, remark: Phrase): Meaning | undefined {
  const range = remark.slice().take('#Range');
  const topic = plain.has(THAT_PART) ? undefined : remark.slice().take(TOPIC);
  const refers = plain.has(PRONOUN);
  const file = remark.slice().take('#File');
  if (file && meaning?.command === 'add_captions') return read(plain, file);
  const isWhole = plain.has('whole|entire|everything|throughout') && !plain.has(THAT_PART);
  if (isWhole || (!refers && meaning?.command && !isThroughout(meaning))) return meaning;
  const about = readAbout(plain, file ?? topic, range) ?? readAbout(plain, range);
  // To remove the music in a stretch is not to remove the stretch.
  const isThing = remark.has(OVERLAYS) || (remark.starts('there be a|an') && !remark.has(PART));
  const isOverlay = isThing && plain.has('it');
  if (about?.command === 'trim' && isOverlay) return WHICH_PART;
  if (range && about?.command) return about;
  const said = about?.command ? about : meaning;
  const isDoubtful = isThroughout(said) && said?.command !== 'cut_silences';
  if (isDoubtful && !plain.has(SOUND) && remark.has(UNREACHABLE)) return WHICH_PART;
  return said?.command ? said : (readAbout(plain, remark.slice().take(SHAPE)) ?? about ?? said);
}

/** "Remove the silences and the titles" lends its verb to the second request. */
function withVerb(
  { plain, joint, meaning }: Piece,
  verb: Phrase,
  before: Piece,
): Meaning | undefined {
  const borrowed = read(verb, plain);
  // A second shape would only replace the first, and so would a title at the same moment.
  const isSecond = borrowed?.command === before.meaning?.command && !plain.has('#Time|#Range');
  if (isSecond && joint.has('and') && /reframe|add_title/.test(borrowed?.command ?? ''))
    return undefined;
  const isListed = joint.text === ',';
  if (isListed && plain.is('#Range')) return undefined;
  if (!verb.starts(`${REMOVE}, take`)) {
    const topic = plain.has('#Share|#Factor') ? before.plain.slice().take(SOUND) : undefined;
    return borrowed?.command ? borrowed : (meaning ?? (topic && read(verb, topic, plain)));
  }
  // "Cut the pauses, captions" and "remove the pauses and bold captions" could go either way.
  if (meaning?.command === 'add_captions')
    return isListed === !borrowed ? (borrowed ?? meaning) : undefined;
  return borrowed?.command ? borrowed : (meaning ?? borrowed);
}

/** In "make the first minute louder and faster", the range may or may not hold for both. */
function hasUnclearScope({ plain, meaning, isApart, joint }: Piece, before: Piece): boolean {
  const last = before.meaning!;
  if (!meaning || !('factor' in meaning)) return false;
  if (plain.has('the rest')) return !('mode' in last && last.mode === 'remove');
  if (!('factor' in last)) return false;
  if (meaning.ranges) {
    const isBareVerb = joint.is('and') && before.plain.is('mute, speed|slow up|down');
    return isBareVerb || (isThroughout(last) && plain.has(COMPLAINT));
  }
  const isNamed = plain.has(`whole|entire|everything|overall|video, the speed|${SOUND}`);
  return !!last.ranges && !isNamed && (!isApart || plain.has('it|that'));
}

function afterCommand(piece: Piece, before: Request, verb?: Phrase): Meaning | undefined {
  const { plain, joint, meaning, isApart } = piece;
  const last = before.meaning!;
  const range = plain.has(`${THAT_PART}, them|those`)
    ? before.plain.slice().take('#Range')
    : undefined;
  if (range) return readAbout(plain, range) ?? meaning;
  if (!meaning?.command && plain.has(PRONOUN)) {
    return readAbout(plain, before.plain.slice().take(TOPIC)) ?? meaning;
  }
  if (hasUnclearScope(piece, before)) return WHICH_PART;
  if (isApart) return meaning;
  // An unquoted title may run on, as in "Fast and Loud".
  const isDictated = 'text' in last && before.plain.text.endsWith(last.text);
  if (isDictated && (verb || plain.starts('#Capital'))) return { missing: 'the title in quotes' };
  // "Mute it, but only the first 5 seconds" does not ask to keep only those.
  const isLimit = plain.has('only|just') && plain.has('#Range') && !plain.has('keep|cut|remove');
  if (isLimit && (isThroughout(last) || joint.has('but') || plain.starts('only'))) return undefined;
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
  const isSpeed =
    /^[\d.]+ ?[x×]/i.test(plain.text) && !before?.plain.has(`${SOUND}, louder|quieter`);
  if (isSpeed) meaning ??= read(plain, new Phrase('speed'));
  return { ...piece, meaning, verb: borrowed ?? plain.slice().lead(LENDS) };
}
