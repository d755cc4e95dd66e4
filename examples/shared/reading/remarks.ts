import type { Phrase } from './phrase.js';

const PERSON = 'i|we|he|she|they|it|there|someone|somebody|nobody|everyone|people|nothing';
const FINITE = `is|are|was|were|'s|am|has|have|had|does|did|will|ca|wo|cannot|#PastTense|keeps|looks,
  sounds|goes|drags|starts|says|rings|takes|take|wants|needs|asked, do not`;
const SUBJECT = `${PERSON}|here|this|that|these|those|the|my|our|most|some|#File|#Range,
  #Capital #Capital? [is|was|has|had|will|wants|needs|asked|says]`;
/** With one of these, a statement holds an order. */
const ORDERS = 'should|must|ought|shall|please|you|except|unless|until|instead, be supposed|meant';
/** With one of these it may, unless it stands before "so" or after "because". */
const WISHES = `want|need|prefer|wish|hope|rather|only|would|lacks|requires, have|be|got to,
  can|could|might|may be|go|stay|come|get|have|do|use|help, look|ask for, be after|missing,
  thinking a|of|about, goes|belongs|appears|sits at|in|into|on|to`;
/** How a reason begins that has no comma before it. */
export const REASON = `[since|as|cause|cos, now that] i|we|it|they|he|she|the|my|our|there|this,
  to keep|make|save|help|match|hold|store|send|share|give|post, that|which? i|we can #Verb`;

/** Whether the words only tell how things are: "that part is confidential". */
export function isRemark(words: Phrase, isReason: boolean): boolean {
  if (words.has(ORDERS) || (!isReason && words.has(WISHES))) return false;
  if (words.starts(`${REASON}, wrong #Word, my mistake|bad`)) return true;
  const isStated = isReason || words.starts(`${PERSON} #Word`) || words.slice(1).has(FINITE);
  return isStated && words.starts(SUBJECT);
}
