// Options inside a question are taken only in wordings that show where each begins and ends.

import { Phrase } from '../../shared/reading/phrase.js';
import { inWording, type Action } from '../../shared/reading/understand.js';
import { itemsOf, standsOut } from './lists.js';
import { OR, PICK, RANK, WH } from './vocabulary.js';
import { coreOf, offersChoice, typeOfWording } from './wording.js';

const PREPOSITION = 'in|on|at|by|from|with|for|about|via|into|over|under|before|after|without';
const LINK = `${PREPOSITION}|to`;
const TIME = 'tomorrow, this|next|last|every|each #Date|#Duration|morning|evening|summer|winter';
const ARTICLE = 'a|an|the|your|our|my';
const OPENINGS = ['too', PREPOSITION, ARTICLE, 'more|less', '#Number'];
const SENTENCE = `${WH}|whether|if|they|it|we|i|you|these|think|will|would|should|is|are`;
const DEED = '#Infinitive|be|not #Word';
const ASKS = '[do|be|would|will|should, tell us whether]';
const RATHER = '[rather|sooner, prefer|better|best|want to, should we|i, we should]';
/** How the question goes on after its options. A bare "be" would match the end of "shepherd's". */
const REST = `[#Comma? [is|are|was|were|do|would|will|should|have|you|when|if|for|as|today|tonight,
  sounds|looks|seems|feels|tastes|suits|works|makes|matters, the|a? better|best,
  the|a? more|most #Word, in|at|on [the|a|your, night|work|home]] [{any}+]?]?`;
const MEASURE = 'by, in|into order|terms, from #Adjective|most|least|best, according|based';

const RANKED = `[{any}]? [ranking of, ${RANK}|put|list] {list}+ [[${MEASURE}] {any}+, ${REST}]`;
const LISTED = `[[{any}]? [which one? of, between|among, out of, choose|pick one? from, for either],
  ${PICK} [one of, {any} from]] {list}+ ${REST}`;
const EITHER = `[{any}]? ${RATHER} [{deeds}+, #Word paid? {list}+] ${REST},
  [do|would you, tell us whether you, ${WH} {any}] [prefer|favour|want {list}+ ${REST},
    like|enjoy more|best|most? {list}+ [more|most, ${REST}]], ${ASKS} [{any}]? {twins}+ ${REST},
  ${ASKS} [[{any}]? ${LINK}|be|${ARTICLE}, you #Word, the|our|your #Word #Word?]?
    {words} ${REST}, be you {words} ${REST}, ${ASKS} {any} {places}`;

const READERS = {
  list: reader((first, last) => first.starts(`${LINK}|per|out|up`) === last.starts(LINK)),
  words: reader((first, last) => first.length === 1 && last.length === 1),
  // "Online or in person" has two places, of which only one has a preposition.
  places: reader((first) => first.is('online|outside|abroad|alone')),
  // In "eat cake or toast", the last word is no verb. In "fly or take the train", it is.
  deeds: reader((first, last) => last.starts(first.length > 1 ? DEED : '#Infinitive')),
  twins: reader((first, last) => OPENINGS.some((kind) => first.starts(kind) && last.starts(kind))),
};

/** The options inside the question itself. */
export function optionsWithin(question: Phrase): Phrase[] {
  if (!offersChoice(question)) return [];
  if (question.has(`#Quoted #Comma? ${OR}|and #Quoted`)) {
    return question.words.map((word) => new Phrase([word])).filter((word) => word.is('#Quoted'));
  }
  // In "a bonus or tea for life" an option runs on, and "Do you own a car or van?" is no choice.
  const isUnsure = question.has(`for [yourself|life|free|#Number, a year|month|week|day],
    or a|an #Word #Word? in|at|on, in|on the #Capital, do you have|own|know,
    rather get|receive [#Word]* or #Infinitive #Noun|#Infinitive`);
  return isUnsure ? [] : (inWording(coreOf(question), wordingsOf(question), READERS)?.items ?? []);
}

function wordingsOf(question: Phrase): string {
  const type = typeOfWording(question);
  if (type) return type === 'ranking' ? RANKED : `${LISTED}, ${question.has(OR) ? EITHER : ''}`;
  // "Team lunch, pizza or sushi?" may begin with its subject.
  const items = itemsOf(question);
  return items.length === 3 && standsOut(items, 'in', 0) ? '' : `{list}+ ${REST}`;
}

function reader(fits: (first: Phrase, last: Phrase) => boolean): Action<{ items: Phrase[] }> {
  return (words) => {
    const items = itemsOf(new Phrase(words.words.splice(0)));
    const isOdd = items.some((item) => item.isRead || item.has(SENTENCE));
    // In "tea or coffee with milk", nothing shows whether the last words serve both.
    const isEven = new Set(items.map((item) => item.slice(1).has(`${LINK}, ${TIME}`))).size === 1;
    if (isOdd || !isEven || standsOut(items, 'the|our|my|your #Word #Word', 2)) return undefined;
    return fits(items[0]!, items.at(-1)!) && { items };
  };
}
