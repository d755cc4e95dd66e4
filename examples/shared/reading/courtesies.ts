import type { Phrase } from './phrase.js';

export const GREETING = `hi|hello|hey|hiya|yo there|again|team?, good morning|afternoon|evening,
  dear #Word, okay|ok|great|perfect|oops|alright, quick one|favour|favor|question`;
export const THANKS = `many? thank you? so|very? much?, thank you? [a lot|million, in advance],
  cheers|ta|ty|lol, much appreciated, kind|best regards, best wishes?`;
export const PLEASE = 'please|kindly';
export const WISH = "[i|we would|'d? just|also|really? like|want|need|love|prefer, need|want]";
export const HEADING = `task|request|brief|instructions|edits|urgent, edit brief, step #Number,
  #Number things|edits|changes`;
export const OPENING = `${GREETING}, ${THANKS}, ${PLEASE}, ${WISH} you? to, i will need to, try to,
  can|could|would|will you [mind, be able to]?, can we, let 's, go ahead, do me a favour|favor,
  actually|also|now|next|finally|lastly|afterwards|sorry|hmm|um|so, after that, next one,
  looks good|great, that be wrong|good|great|fine, sorry to bother you,
  [would it be, be it] possible to, i be hope|wonder [if you could, to], if possible, if you can,
  i|we would [be grateful, appreciate it] if you could|would?, any chance [you can|could, of],
  when you get|have a chance|moment|minute|sec|second, on behalf of my|the|a user|client,
  do the following`;
const CLOSING = `${THANKS}, ${PLEASE}, too|also|now|asap|immediately, as well, for me|us|now,
  right|straight now|away, would|will you, if possible, if you can|could|would`;

/** Takes the courtesies off both ends of a clause, and all of one that is only a heading. */
export function trimCourtesies(words: Phrase): Phrase {
  words.only(HEADING);
  // The last words of a name or a title may look like one: "a folder called Many Thanks".
  const endsInName = / \p{Lu}\p{Ll}+$/u.test(words.trim(OPENING).text);
  const isDictated = words.has('saying|says|reading|reads') && !words.has('#Quoted');
  return endsInName ? words : words.trim(OPENING, isDictated ? PLEASE : CLOSING);
}
