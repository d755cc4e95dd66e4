import { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { isRemark } from '../../shared/reading/understand.js';
import { isThroughout, SOME_OF_IT } from './doubts.js';
import { SHAPE } from './picture.js';
import { COMPLAINT, REASON, type Piece } from './pieces.js';

const PERSON = 'i|we|he|she|they|someone|somebody|nobody|everyone|people|viewers';
const SUBJECT = `${PERSON}, it|there|this|that|the|my|our|nothing|most|some|#Range`;
const AUXILIARY = `is|are|was|were|'s|has|had|does|did|will|cannot|ca|wo|looks|sounds|feels|seems,
  do|can|could not`;
/** With one of these, a statement may be a request in passing. */
const HINTS = `can|could|might|may be|go|stay|come|get|have|do, got to, look|ask for, be after,
  would|lacks|requires, thinking a|of|about, be missing, font|colour|color is,
  go|appear|sit at|in the? top|bottom|corner|#Time`;
/** "The format is 9:16" is a reason only beside a request to reframe. */
const SETTINGS = Object.entries({
  add_title: 'title|text be #Quoted',
  reframe: `be ${SHAPE}|#Ratio`,
  change_speed: 'speed be #Factor|#Share',
  change_volume: 'volume be #Factor|#Share',
  add_captions: 'be in? #File',
});
/** After its command, a remark with one of these says how: "speed it up, 2x is enough". */
const DETAILS: Partial<Record<string, Terms>> = {
  cut_silences: '#Time, short|shorter|long|longer ones',
  trim: '#Range be also|too',
  change_speed: '#Factor|#Share|#Time',
  change_volume: '#Factor|#Share|#Decibels',
  add_title: '#Time|#Quoted',
  add_captions: '#File|yellow|bold|boxed|language',
  reframe: 'bars|cropped|visible, cut off',
};

/** Whether the words have a subject and a verb, which a list of things to add has not. */
function isStatement({ plain, isApart }: Piece, next?: Piece): boolean {
  if (plain.starts(`${AUXILIARY}, what|how|why|if|when|once|after|not|no`)) return false;
  if (plain.starts(`${PERSON}, #Word [${AUXILIARY}]`)) return true;
  if (!plain.starts(SUBJECT)) return plain.has(AUXILIARY) && !plain.orders('#Infinitive');
  if (plain.has(AUXILIARY) || next?.joint.has('so')) return true;
  const verbs = plain.words.filter(({ key, names }) => /s$/.test(key) && names.includes('#Verb'));
  return isApart && !!next && (verbs.length > 0 || next.plain.has('it|that|them|those'));
}

/** Whether a complaint, such as "it is too slow", only gives the reason for this request. */
function answers(request: Piece | undefined, complaint: Piece): boolean {
  if (!request?.meaning || request.plain.has(COMPLAINT)) return false;
  const [answer, wrong] = [request.meaning, complaint.meaning!];
  if (answer.command === 'add_captions') return 'size' in wrong && answer.size !== undefined;
  const shortens = answer.command === 'cut_silences' || answer.command === 'trim';
  const isRemedy = shortens && wrong.command === 'change_speed' && !request.joint.has('and');
  return isRemedy || answer.command === wrong.command;
}

/** "Cut the pauses, the ones in the intro are fine" does not ask to cut them all. */
function narrows({ plain, joint, meaning }: Piece, before: Piece): boolean {
  const last = before.meaning!;
  const isSaid = ('fit' in last && last.fit) || ('minSeconds' in last && last.minSeconds);
  const details = isSaid ? undefined : DETAILS[last.command ?? ''];
  if (!meaning?.command && (joint.has('but') || (details && plain.has(details)))) return true;
  const exempts = !!meaning || plain.has('#Range|#Time|fine|ok|okay|good|match');
  return isThroughout(last) && plain.has(SOME_OF_IT) && exempts;
}

/** Whether a piece only gives a reason for the request before it or the next. */
export function isBackground(piece: Piece, before?: Piece, next?: Piece): boolean {
  const { plain, joint, meaning } = piece;
  const beside: (string | undefined)[] = [before?.meaning?.command, next?.meaning?.command];
  if (before?.meaning && !next?.meaning?.command && narrows(piece, before)) return false;
  if (meaning?.command) {
    return plain.has(COMPLAINT) && (answers(next, piece) || answers(before, piece));
  }
  // Only the last of two remarks lends its range to the request.
  if (plain.has('#Range') && next?.plain.has('#Range') && !next.meaning) return false;
  if (SETTINGS.some(([name, terms]) => plain.has(terms) && !beside.includes(name))) {
    return false;
  }
  // After "so" or "because", even a wish is only a reason.
  if (beside[0] && joint.has('so|because') && plain.starts(`that? [${SUBJECT}], ${REASON}`)) {
    return !plain.has('you|should|must|only|except|unless|top|corner');
  }
  const isReason = next?.joint.has('so') ?? false;
  if (!isReason && plain.has(HINTS)) return false;
  // After "it", any words pass for a statement, which leaves the check that they ask for nothing.
  return isRemark(isStatement(piece, next) ? new Phrase(`it ${plain.text}`) : plain, isReason);
}
