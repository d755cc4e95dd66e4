import type { Phrase } from '../../shared/reading/phrase.js';
import { COMPLAINT, type Piece } from './pieces.js';
import { PART, SOUND, type Meaning } from './vocabulary.js';

const PRAISE = 'great|good|fine|perfect|ok|okay|best|love|already';
const OVERLAYS = 'music|noise|hum|echo|logo|watermark';
/** Less than the whole video. After one of these, "it" may not mean the video. */
export const SOME_OF_IT = `at #Time, #Range|intro|outro|beginning|ending|middle|half|part|section,
  at the start|end, ${OVERLAYS}|background|guest|speaker|places`;

/** Whether the command changes the speed, the volume or the pauses all through the video. */
export function isThroughout(meaning?: Meaning): boolean {
  if (meaning?.command === 'cut_silences') return true;
  return meaning !== undefined && 'factor' in meaning && !meaning.ranges;
}

/** "The music is loud, turn it down" and "there is a logo at 0:00-0:05, remove it" mean less. */
export function mayMeanPart(meaning: Meaning | undefined, words: Phrase, remark: Phrase): boolean {
  if (meaning?.command === 'cut_silences') return false;
  if (words.has('the rest') || (remark.has('#Range') && remark.has(PRAISE))) {
    return meaning !== undefined && 'factor' in meaning;
  }
  if (isThroughout(meaning)) return !words.has(SOUND) && remark.has(SOME_OF_IT);
  const namesThing = remark.has(OVERLAYS) || (remark.starts('there be a|an') && !remark.has(PART));
  return meaning?.command === 'trim' && words.has('it') && namesThing;
}

/** In "make the first minute louder and faster", the range may or may not hold for both. */
export function hasUnclearPart({ plain, meaning, isApart, joint }: Piece, before: Piece): boolean {
  const last = before.meaning!;
  if (!meaning || !('factor' in meaning)) return false;
  if (plain.has('the rest')) return !('mode' in last && last.mode === 'remove');
  if (!('factor' in last)) return false;
  if (meaning.ranges) {
    const isBareVerb = joint.is('and') && before.plain.is('mute, speed|slow up|down');
    return isBareVerb || (!last.ranges && plain.has(COMPLAINT));
  }
  const isNamed = plain.has(`whole|entire|everything|overall|video, the speed|${SOUND}`);
  return !!last.ranges && !isNamed && (!isApart || plain.has('it|that'));
}

/** "Mute it, but only the first 5 seconds" does not ask to keep only those. */
export function isLimit({ plain, joint }: Piece, before: Piece): boolean {
  if (!plain.has('only|just') || !plain.has('#Range') || plain.has('keep|cut|remove')) return false;
  return isThroughout(before.meaning) || joint.has('but') || plain.starts('only');
}

/** In "vertical and square" the second would replace the first, as would a title at its moment. */
export function isSecondOf(before: Piece, { plain, joint, meaning }: Piece): boolean {
  const replaces = ['reframe', 'add_title', 'add_captions'].includes(meaning?.command ?? '');
  const isSame = meaning?.command === before.meaning?.command;
  return replaces && isSame && joint.has('and') && !plain.has('#Time|#Range');
}

/** Whether words that ask for no edit still withdraw or limit the command before them. */
export function takesBack({ words }: Piece, { meaning }: Piece): boolean {
  if (meaning?.command === 'change_speed' && words.starts('leave|keep the audio|sound'))
    return true;
  const retracts = words.is('no|nope|wait|sorry|oops') || words.starts('actually');
  return retracts && meaning?.command !== undefined;
}
