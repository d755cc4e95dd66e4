import type { Phrase } from './phrase.js';
import { MOST_WORDS } from './understand.js';

export const THANKS = `many? thank you? so|very? much?, thank you? [a lot|million, in advance],
  cheers|ta|ty|lol, much appreciated, kind|best regards, best wishes?`;
export const PLEASE = 'please|kindly';
export const SAYING = 'saying|says|reading';
export const WISH = "[i|we would|'d? just|also|really? like|want|need|love|prefer, need|want]";
const IN_PASSING = 'when|whenever|if you get|have a chance|moment|minute|sec|second, real quick';
export const GREETING = `hi|hello|hey|hiya|yo there|again|team?, good morning|afternoon|evening,
  dear #Word, okay|ok|great|perfect|oops|alright|oh, quick one|favour|favor|question`;
export const HEADING = `task|request|brief|instructions|edits|urgent|steps|todo|changes, edit brief,
  step #Number, #Number things|edits|changes, one more thing, no|nope|yes|yeah|well, never mind,
  morning, to do`;
export const OPENING = `${GREETING}, ${THANKS}, ${PLEASE}, ${IN_PASSING}, do the following,
  [${WISH} you?, i will need, try, be sure, remember, i|we have] to, can we, let 's, go ahead,
  can|could|would|will you [mind|just, be able to]?, do me a favour|favor, looks good|great,
  finally|actually|also|now|sorry|hmm|um|so|maybe|quickly|first|#Comma|#Then, first of all,
  sorry to bother you, [would it be, be it] possible to, i be hope|wonder [if you could, to],
  if possible, if you can, i|we would [be grateful, appreciate it] if you could|would?,
  any chance [you can|could, of], the|my user would? like|want|need|ask you? to,
  on behalf of my|the user|client, before i forget`;
const CLOSING = `${THANKS}, ${PLEASE}, ${IN_PASSING}, too|also|now|asap|immediately|#Comma, as well,
  for me|us|now, right|straight now|away, would|will you, if possible, if you can|could|would,
  if you do not mind`;

/** The words without the courtesies at both ends, and none if they are only a heading. */
export function plain(clause: Phrase): Phrase {
  if (clause.length > MOST_WORDS) return clause.slice();
  const words = clause.slice().trim(OPENING);
  words.only(HEADING);
  // The last words of a name or a title may look like one: "a folder called Many Thanks".
  if (/ \p{Lu}\p{Ll}+$/u.test(words.text)) return words;
  return words.trim('', words.has(SAYING) && !words.has('#Quoted') ? PLEASE : CLOSING);
}
