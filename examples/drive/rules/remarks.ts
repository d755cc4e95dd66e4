import type { Phrase } from '../../shared/reading/phrase.js';
import { inWording, isRemark } from '../../shared/reading/understand.js';
import type { Command, Gap, Reference } from './command.js';
import { EXCEPT, FORMAT, INTO, LATER, NOTES, PERIOD, WHEN } from './vocabulary.js';

/** With one of these, a statement sets a limit or holds an instruction, wherever it stands. */
const DEMANDS = `password|expire|unless|until|instead|must|should|please|you, ${EXCEPT},
  be not? to, :|#Comma|-|and|then|but #Infinitive|can|could`;
/** After an instruction, "it is due on Friday" may bear on what is done, or when. */
const LIMITS = `only|#Number|#WeekDay|${PERIOD}|${WHEN}|${LATER}`;
/** These speak of work, as in "the rest can go" and "the format is WebP". */
const WORK = `can be|go, go|belong ${INTO}|for, the same|rest, destination|target|format|rights`;
const NOT = 'not|no|never|nobody';
const STATEMENT = `the|my|our|this|that|#File|#Person [{subject}]? [#Verb,
  #Plural #Adverb] [{rest}+]?,
  it|they|he|she #Verb {rest}+, just? got back {rest}`;
/** These have a word such as "not" or "need", and all the same set no limit and ask for nothing. */
const HARMLESS = `i|we ca|can|could|do not find|remember|recall|know {rest}, before i|we {rest},
  i|we need|want it|them|this|that for {rest}, i|we have [got? enough|all, not] {rest},
  [#Capital, the|my|our #Word #Word?] want|need|ask for? [a copy [of #File]?, it|them|#File],
  i|we [no longer, do not] need [it|them, the link for|to #File] anymore?,
  i|we would? want|need|have|like to send|get|give|show|hear|keep|use {rest}`;
const PASS = 'send|share|give|pass|forward|paste|post|put|use|text|embed|include|drop';
/** How a reason begins when it is part of an instruction's own clause. */
const REASON = `so that? [i|we|they|he|she|people|#Capital, the|my|our #Word #Word?] can|have,
  that|which? i|we can ${PASS}, to ${PASS}|hold|keep|store, before i|we|it|the,
  [now that, since|as] i|we|it|they|he|she|the|my|our, for the|my|our|tomorrow|today|#WeekDay`;
/** Someone else who can do more than look needs more than a share link gives. */
const CUES = { review: `${NOTES}|review|think`, request: 'upload|submit|add' };
const NEEDS_MORE = `edit|change|sign|approve|delete|and|but|then|#Size|#File|${FORMAT}`;

/** Whether a clause only tells how things are. `after` is the step that it may be a limit to. */
export function isBackground(words: Phrase, after?: Command['do']): boolean {
  if (words.has(`${DEMANDS}, ${WORK}`)) return false;
  const bears = after !== undefined || words.has('link|only|access');
  const isLimit = bears && words.slice().drop('one, only #Verb').has(LIMITS);
  // "Bob may not see it" bears on a link that is made, and only explains one that is revoked.
  const isBar =
    after === 'share' ? words.has(`${NOT}|${NOTES}`) : after === 'review' && words.has(NOT);
  if (inWording(words, HARMLESS)) return !isLimit && !words.has('and|but');
  const isStatement = inWording(words, STATEMENT) && !words.has('want|need|like|prefer|have to');
  return !isLimit && !isBar && Boolean(isStatement || isRemark(words));
}

/** Each way to part an instruction from a reason, as in "… so I can print it". The two shortest. */
export function reasonsIn(words: Phrase): [deed: Phrase, reason: Phrase][] {
  const deed = words.slice();
  const occasion = deed.lead('for the|my|our #Word');
  if (occasion) return [[deed, occasion]];
  const starts = [...words.words.keys()].filter((at) => at > 1 && words.slice(at).starts(REASON));
  return starts
    .reverse()
    .slice(0, 2)
    .map((at) => [words.slice(0, at), words.slice(at)]);
}

/** Whether the reason leaves the meaning as it is. "So they can comment" does only for a review. */
export function explains(reason: Phrase, meaning: Command | Reference | Gap): boolean {
  const rest = reason.slice();
  rest.lead("for tomorrow|today|#WeekDay 's");
  if (rest.has(`${DEMANDS}, ${LIMITS}, ${NOT}, ${NEEDS_MORE}`)) return false;
  if (!('do' in meaning)) return true;
  if (meaning.do === 'request' && meaning.title === 'files') return false;
  if (reason.starts('for') && !isOccasion(rest.slice(1), meaning)) return false;
  return Object.entries(CUES).every(([deed, cue]) => meaning.do === deed || !rest.has(cue));
}

/** "For the quiz" is only an occasion if something is made, and its object has been named. */
function isOccasion(words: Phrase, meaning: Command | Reference): boolean {
  if (words.has('#Preposition|folder|link|time') || words.words.length > 4) return false;
  const isNamed = 'target' in meaning && meaning.target?.is !== 'pronoun';
  const isMade = ['share', 'review', 'render', 'move'].includes(meaning.do);
  return meaning.do === 'createFolder' || meaning.do === 'request' || (isNamed && isMade);
}
