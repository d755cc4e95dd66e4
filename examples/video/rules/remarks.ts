import { Phrase } from '../../shared/reading/phrase.js';
import { isRemark } from '../../shared/reading/understand.js';
import { COMPLAINT, type Piece } from './pieces.js';
import { isThroughout, UNREACHABLE } from './requests.js';

const SUBJECT = `i|we|it|he|she|they|there|this|that|the|my|our|people|viewers|someone|somebody,
  nobody|nothing|everyone|most|some|#Range`;
const AUXILIARY = `is|are|was|were|'s|has|had|does|did|will|cannot|ca|wo|looks|sounds|feels|seems,
  do|can|could not`;
/** With one of these, a statement may be a request in passing. */
const HINTS = `can|could|might|may be|go|stay|come|get|have|do, got to, look|ask for, be after,
  would|lacks|requires, thinking a|of|about, be missing, font|colour|color is,
  go|appear|sit at|in the? top|bottom|corner|#Time`;

/** Whether the words have a subject and a verb, which a list of things to add has not. */
function isStatement({ plain, isApart }: Piece, next?: Piece): boolean {
  if (plain.starts('i|we|he|she|they|someone|somebody|nobody|everyone|people')) return true;
  const isOrder = plain.orders('#Infinitive') && !plain.starts(`${SUBJECT}, #Word ${AUXILIARY}`);
  if (isOrder || plain.starts(`${AUXILIARY}, what|how|why|if|when|once|after|not|no`)) return false;
  if (plain.has(AUXILIARY)) return true;
  const hasVerb = plain.words.some(
    ({ key, names }) => key.endsWith('s') && names.includes('#Verb'),
  );
  const leadsOn = isApart && next && (hasVerb || next.plain.has('it|that|them|those'));
  return plain.starts(SUBJECT) && !!(leadsOn || next?.joint.has('so'));
}

/** Whether a complaint, such as "it is too slow", only gives the reason for this request. */
function answers(request: Piece | undefined, { meaning }: Piece): boolean {
  const answer = request?.plain.has(COMPLAINT) ? undefined : request?.meaning;
  if (!answer || !meaning) return false;
  if (answer.command === 'add_captions') return 'size' in meaning && answer.size !== undefined;
  const shortens = answer.command === 'cut_silences' || answer.command === 'trim';
  const isRemedy = shortens && meaning.command === 'change_speed' && !request?.joint.has('and');
  return isRemedy || answer.command === meaning.command;
}

/** Whether a piece only gives a reason. One that may narrow the request before it does not. */
export function isBackground(piece: Piece, before?: Piece, next?: Piece): boolean {
  const { plain, joint, meaning } = piece;
  const leadsOn = next?.meaning?.command !== undefined;
  const mayNarrow = isThroughout(before?.meaning) && plain.has(UNREACHABLE);
  if (mayNarrow && !leadsOn && (meaning || plain.has('#Range|#Time|fine|ok|okay|good|match')))
    return false;
  if (meaning?.command) {
    return plain.has(COMPLAINT) && (answers(next, piece) || answers(before, piece));
  }
  if (joint.has('but') && before?.meaning && !leadsOn) return false;
  // After "so" or "because", even a wish is only a reason.
  const isPurpose = joint.has('so|because') && before?.meaning?.command !== undefined;
  if (
    isPurpose &&
    plain.starts(`that? [${SUBJECT}], since|as|before|where|when|cause|cos|coz|to`)
  ) {
    return !plain.has('you|should|must|only|except|unless|top|corner');
  }
  const isReason = next?.joint.has('so') ?? false;
  if (!isReason && plain.has(HINTS)) return false;
  // With "it" before them, any words are a statement, so all that is checked is that they ask nothing.
  const words = isStatement(piece, next) ? new Phrase(`it ${plain.text}`) : plain;
  return isRemark(words, isReason);
}
