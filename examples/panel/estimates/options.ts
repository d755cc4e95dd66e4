// Options are taken only where words or marks show where each begins and ends.

import { Phrase } from '../../shared/reading/phrase.js';
import { OR, PEOPLE, PICK, RANK, WH } from './vocabulary.js';
import { coreOf, offersChoice, typeOfWording, YES_OR_NO } from './wording.js';

export const OPTIONS = 'the|these|our|my? #Number? answer? options|choices|candidates';
/** Words that announce a list. */
export const OFFERING = `with|use? ${OPTIONS} be?, the shortlist|finalists be, they be, out? of,
  either|compare|offer,
  [i|we [ca|can not decide|choose, be torn|deciding|choosing]]? between, choose|pick from|between`;
const LISTS = 'which one? of, between|among, out of, choose|pick [one? from, one of], for either';
const RANKS = `${RANK}|put|list, ranking of`;
const PREFERS = 'prefer|favour|favor, you like|enjoy more|best|most?, you want, you choose|pick';
const DOES = 'rather|sooner, prefer|better|best|want to, should we|i, we should';
/** The question goes on after its options. A bare "be" would match the end of "shepherd's". */
const GOES_ON = `#Comma? [is|are|was|were|do|would|will|should|have|you|${PEOPLE}|which|when|if,
  sounds|looks|seems|feels|tastes|suits|works|makes|matters|today|tonight|tomorrow|for|as,
  in|into order|terms, from #Adjective|most|least|best, most #Word first, the|a better|best]`;
/** After these words a question is whole, so what follows its comma is the first option. */
const WHOLE = `the|a|an|your|our|their|this|for|in|on|at|to #Adjective|more|most? #Word? #Word,
  better|best|first|next|today|tonight|tomorrow|#Adverb|#Comparative|#Superlative|#Pronoun|be,
  more|most|less|least #Adjective?, you|they|people|we|i would? #Word`;
const PREPOSITION = 'in|on|at|by|from|to|with|via|into|over|under|before|after|during|without';
const ARTICLE = 'a|an|the|your|our|my';
const OPENINGS = ['too', PREPOSITION, ARTICLE, 'more|less', '#Number'];
const SENTENCE = `${WH}|whether|if|they|it|we|i|you|these|following|think|will|would|should|is|are`;

/** "And" joins only the last two items, and none in a list that has "or". */
export function itemsOf(list: Phrase): Phrase[] {
  const items = list.slice().items(`#Comma ${OR}|and?, ${OR}|/|#Bar`);
  const others = items.slice(0, -1);
  const isClosed = list.has(`${OR}, #Comma and`) || others.some((item) => item.has('and'));
  return isClosed ? items : [...others, ...items.at(-1)!.items('and')];
}

/** The options in a list beside the question. It gives none where their ends are in doubt. */
export function optionsBeside(words: Phrase): Phrase[] {
  const list = words.slice();
  const lead = list.lead(OFFERING);
  // In "torn between tea and coffee for breakfast", the last words are no part of an option.
  if (lead?.has('between')) return listed(list);
  const items = itemsOf(list);
  // "Tea or coffee, if you like" runs on, and "spring summer autumn or winter" has no commas.
  const runsOn = list.has(OR) && list.slice().items(OR).at(-1)!.has('#Comma');
  const slack = list.has('#Comma|#Capital|#Quoted|and|a|an|the|of|to|in|on') ? 3 : 1;
  const hasLead = standsOut(
    items,
    `${SENTENCE}|maybe|like|say|try|from|include|use|give|given|test`,
    slack,
  );
  const hasTail = standsOut(items.toReversed(), `#Word [${GOES_ON}, by|because|first|choose]`, 3);
  return runsOn || hasLead || hasTail ? [] : items;
}

/** Parts "Which is better, tea or coffee?" at its comma, and not "Why drink tea, gin or rum?" */
export function splitList(question: Phrase): [question: Phrase, list?: Phrase] {
  const [asked, offered] = question.around(`#Comma? with ${OPTIONS}`);
  if (offered) return [asked, offered];
  const [head, list] = coreOf(question).around('#Comma');
  if (!list?.has(OR) || !head.has(WH) || endsInItem(head, list)) return [question];
  return [question.slice(0, -list.length - 1), list];
}

function endsInItem(head: Phrase, list: Phrase): boolean {
  const isListing = head.has(`${LISTS}, ${OR}, you rank|rate`) && !head.has('these|following');
  if (isListing) return true;
  const isAlike = (kind: string): boolean => head.ends(kind) && list.starts(kind);
  if (head.ends('prefer|more|better|best #Capital') && isAlike('#Capital')) return true;
  if (head.ends(WHOLE) || (head.has('which') && !head.slice(-3).has('from|prefer'))) return false;
  return ['#Capital', '#Noun', '#Adjective', '#Number', '#Quoted'].some(isAlike);
}

/** The options inside the question itself. It gives none where their ends are in doubt. */
export function optionsWithin(question: Phrase): Phrase[] {
  // In "a bonus or coffee for life", the last words may belong to the option.
  const runsOn = question.has('for [yourself|life|free|#Number, a year|month|week|day]');
  if (runsOn || !offersChoice(question)) return [];
  if (question.has(`#Quoted #Comma? ${OR}|and #Quoted`)) {
    return question.words.map((word) => new Phrase([word])).filter((word) => word.is('#Quoted'));
  }
  const core = coreOf(question);
  const [lead, list] = core.around(listOpening(core));
  const isListed = list && !lead.has(OR) && !core.starts(YES_OR_NO);
  const items = isListed ? listed(list) : alternatives(core);
  const isOdd = items.some((item) => item.isRead || item.has(SENTENCE));
  return items.length < 2 || isOdd || standsOut(items, 'the|our|my|#Number', 2) ? [] : items;
}

function listOpening(core: Phrase): string {
  if (typeOfWording(core) === 'ranking') return RANKS;
  // In "pick every drink you like from tea and coffee", any words may come before "from".
  return core.starts(PICK) && !core.has(LISTS) ? 'from' : LISTS;
}

function listed(words: Phrase): Phrase[] {
  const [list] = words.around(`${GOES_ON}, by, according to, based on`);
  return withoutSetting(itemsOf(list));
}

/** The items around "or", of which the first still has the start of the question before it. */
function alternatives(core: Phrase): Phrase[] {
  const [head, ...others] = itemsOf(core);
  const last = others.pop();
  if (!head || !last || !core.has(OR)) return [];
  const [end] = last.slice(1).around(`${GOES_ON}, better|best|more|most`);
  const rest = [...others, last.slice(0, end.length + 1)];
  // "Team lunch, pizza or sushi?" may begin with its subject.
  const hasTopic = others.length === 1 && standsOut([head, ...rest], 'in', 0);
  const first = typeOfWording(core) ? firstOption(head, rest.at(-1)!) : head;
  return first && !(first === head && hasTopic) ? withoutSetting([first, ...rest]) : [];
}

function firstOption(head: Phrase, next: Phrase): Phrase | undefined {
  const [, deed] = head.around(DOES);
  const [, liked] = head.around(PREFERS);
  // In "eat cake or toast", the last word is no verb. In "fly or take the train", it is.
  const isDeed = next.starts(`#Infinitive|be|not #Word`) && !next.starts(PREPOSITION);
  if (deed && (isDeed || deed.length === 1)) return deed;
  if (liked && !deed && !liked.starts('your|it') && !head.starts('why|when|where|how'))
    return liked;
  // "Have you been to Spain or Italy?" may be a choice or not.
  if (!head.starts(YES_OR_NO) || head.has('have|can you, do you have|own|know')) return undefined;
  if (head.ends('online|outside|abroad|alone')) return head.slice(-1);
  // In "should we get a cat or a dog", the first option begins as the next does.
  const opening = OPENINGS.find((kind) => next.starts(kind));
  const echo = opening && head.slice(-1 - head.slice().items(opening).at(-1)!.length);
  if (echo && echo.length < Math.min(head.length, next.length + 3) && !echo.starts('to'))
    return echo;
  if (deed && !deed.has(`${PREPOSITION}|paid`) && deed.length < 5) return deed.slice(1);
  const isOneWord = withoutSetting([next])[0]?.length === 1;
  const isBounded = head.ends(`whether|be|${PREPOSITION}|${ARTICLE} #Word, you #Verb #Word`);
  const isQuality = head.is('be you #Word') || (head.starts('be') && head.ends('#Adjective'));
  return isOneWord && (isBounded || isQuality) ? head.slice(-1) : undefined;
}

/** In "tea or coffee in the morning", the last words serve both. "With milk" may not. */
function withoutSetting(items: Phrase[]): Phrase[] {
  const last = items.at(-1)!;
  const at = last.slice(1).indexOf(PREPOSITION) + 1;
  if (at === 0 || items.slice(0, -1).some((item) => item.slice(1).has(PREPOSITION))) return items;
  const isShared = last.slice(at).starts('in|at|on [the|a|your, night|work|home]');
  const isName = last.starts(ARTICLE) || last.ends('#Capital');
  return isShared && !isName ? items.with(-1, last.slice(0, at)) : [];
}

/** Whether the first item is so unlike the others that it may hold more than an option. */
function standsOut([item, ...others]: Phrase[], cues: string, slack: number): boolean {
  const extra = item!.length - Math.max(...others.map(({ words }) => words.length));
  const isCued = item!.has(cues) && !others.some((other) => other.has(cues));
  return extra > slack || (extra > 0 && isCued);
}
