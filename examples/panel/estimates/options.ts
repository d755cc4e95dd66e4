import { Phrase } from '../../shared/reading/phrase.js';
import { itemsOf, standsOut } from './lists.js';
import { OR, PEOPLE, PICK, RANK, WH } from './vocabulary.js';
import { coreOf, isYesOrNo, typeOfWording, YES_OR_NO } from './wording.js';

const LISTS = `which one? of, between|among, out of, ${RANK}|put|place|rate|list|compare,
  choose|pick|select [one? from, one of, either], vote for either?, ranking of`;
const PREFERS_TO = 'rather|sooner, prefer|better|best|cheaper|easier|worse to';
const PREFERS = `prefer|favour|favor, you like|enjoy more|best|most?, you want, you go for,
  you choose|pick from?, what|which|who be better|best|worse`;
/** A bare "be" would also match the end of "shepherd's". */
const PREDICATE = `is|are|was|were|do|would|will|can|could|should|have|you|${PEOPLE}|which,
  sounds|looks|seems|feels|tastes|suits|works|makes|goes|fits|matters`;
const MEASURE = `by, in order|terms, according to, based on, from #Adjective|most|least|best,
  #Comma most? #Word first, most #Word? to least, best to worst`;
const SHARED = 'as|in|at|on|for|when|after|before|during|if|this|next|every|today|tonight|tomorrow';
const PREPOSITION = 'in|on|at|by|from|to|with|for|via|into|over|under|before|after|without';
const ARTICLE = 'a|an|the|your|our|my';
const OPENINGS = ['too', PREPOSITION, ARTICLE, 'more|less', '#Number'];
const BEFORE_AN_OPTION = `you|it|whether|be|of|#PresentTense|#Adverb|${PREPOSITION}|${ARTICLE}`;

/** Options inside the question itself. It gives none where their ends are in doubt. */
export function optionsWithin(wording: Phrase): Phrase[] {
  const joins = wording.starts(YES_OR_NO) ? OR : `${OR}|and`;
  if (wording.has(`#Quoted #Comma? ${joins}|against #Quoted`)) {
    return wording.words.map((word) => new Phrase([word])).filter((word) => word.is('#Quoted'));
  }
  if (isYesOrNo(wording)) return [];
  const core = coreOf(wording);
  // In "select every drink you like from tea, coffee and cocoa", any words may come before "from".
  const [lead, list] = core.around(core.starts(PICK) && !core.has(LISTS) ? 'from' : LISTS);
  const isListed = list && (!core.starts(YES_OR_NO) || core.has('between|among|rank'));
  const items = isListed && !lead.has(OR) ? listed(list) : alternatives(core);

  // The question's own words may have run into an option.
  const isSentence = `${WH}|whether|if|you|these|following|think|will|would|should|is|are|honestly`;
  const isOdd = items.some((item) => item.isRead || item.has(isSentence));
  return items.length === 0 || isOdd || standsOut(items, 'for a|the|our|my', 2) ? [] : items;
}

/** The items after words such as "rank" or "between". */
function listed(words: Phrase): Phrase[] {
  const [list] = words.around(`#Comma? [${PREDICATE}, ${MEASURE}]`);
  const items = itemsOf(list.trim('the names|words|colours|colors|options|brands|titles'));
  const [first, ...others] = items;
  // In "the characters Woody, Buzz and Rex", the first item comes with a name for them all.
  const isNamed = first!.starts(`the|our|my|your #Word #Word, #Number #Word #Word`);
  return isNamed && !others.some((item) => item.starts(`${ARTICLE}|#Number`)) ? [] : trimmed(items);
}

/** The items around "or", of which the first still has the start of the question before it. */
function alternatives(core: Phrase): Phrase[] {
  const [head, ...others] = itemsOf(core);
  const last = others.pop();
  if (!head || !last || !core.has(`${OR}|against`)) return [];
  const [end] = last.slice(1).around(`${PREDICATE}, the|a? better|best|more|most|worse`);
  const rest = [...others, last.slice(0, end.length + 1)];
  // "Team lunch, pizza or sushi?" may begin with its subject.
  const hasTopic = others.length === 1 && standsOut([head, ...rest], 'in', 0);
  if (!typeOfWording(core)) return hasTopic ? [] : trimmed([head, ...rest]);

  const [, deed] = head.around(PREFERS_TO);
  if (deed && isDeed(rest.at(-1)!, deed)) return deeds(deed, rest);
  if (deed) return trimmed([objectOf(deed, rest[0]!), ...rest]);
  // In "like your tea hot or cold", not all that is liked is the first option.
  const [, liked] = head.around(PREFERS);
  const isWhole = liked && !liked.starts('your|it, #Noun #Adjective');
  if (isWhole && !core.starts('why|when|where|how')) return trimmed([liked, ...rest]);
  // "Have you been to Spain or Italy?" may be a choice or not.
  return core.starts(YES_OR_NO) && !core.starts('have you') ? unannounced(head, rest) : [];
}

/** No word says where the first option begins, so the others must show it. */
function unannounced(head: Phrase, rest: Phrase[]): Phrase[] {
  const [, deed] = head.around('you|we|i|should #Adverb|usually|we|i?');
  const [, ...items] = trimmed([new Phrase(), ...rest]);
  const last = items.at(-1) ?? rest.at(-1)!;
  if (deed && !head.starts('be') && isDeed(last, deed)) return deeds(deed, rest);
  const first = items[0] && builtLike(last, head);
  return first ? [first, ...items] : [];
}

/** In "eat cake or toast", the last word is no verb. In "fly or take the train", it is. */
function isDeed(last: Phrase, first: Phrase): boolean {
  if (first.length === 1) return true;
  const takesNouns = first.starts('have|eat|drink|buy|use|get|own|like|watch|read|play|say|pay');
  if (takesNouns && last.length === 1) return false;
  const isPlace = last.starts(`${PREPOSITION}|twice ${ARTICLE}`);
  return !isPlace && last.starts(`to? #Infinitive|be|not, #Word ${ARTICLE}`);
}

/** In "rent or own your home", the object serves both verbs. */
function deeds(first: Phrase, rest: Phrase[]): Phrase[] {
  const last = rest.at(-1)!.trim('to');
  const isShared = last.starts('#Word your|that, oppose|disagree|dislike|hate');
  if (first.length > 1) return [first, ...rest];
  return [first, ...rest.with(-1, isShared ? last.slice(0, 1) : last)];
}

/** In "rather go to Rome or Oslo", the verb and its preposition serve both. */
function objectOf(deed: Phrase, next: Phrase): Phrase {
  const object = deed.slice(1);
  if (object.length === 2 && next.length === 1) object.lead('#PastTense|paid');
  if (!next.starts(PREPOSITION)) return object.trim(PREPOSITION);
  return object.length > 1 ? (builtLike(next, deed) ?? new Phrase()) : object;
}

/** In "should we get a cat or a dog", the first option begins as the last does, or is as long. */
function builtLike(last: Phrase, head: Phrase): Phrase | undefined {
  const { length } = last.words;
  const opening = OPENINGS.find((kind) => last.starts(kind));
  const echo = head.slice(opening ? -1 - head.slice().items(opening).at(-1)!.length : 0);
  const isNear = echo.length < Math.min(head.length, length + 3);
  if (isNear && (!echo.starts('to') || last.starts('to'))) return echo;

  const isAlike = (at: number): boolean => head.words.at(at)?.key === last.words.at(at)?.key;
  if (length === 2 && (isAlike(-1) || isAlike(-2))) return head.slice(-2);
  // "Learn online or in person" has one verb, and "open earlier or close later" has two.
  if (opening && head.ends('online|outside|inside|abroad|alone')) return head.slice(-1);
  if (length > 1 && head.ends('#Adverb|#Comparative|earlier|later|once')) return undefined;

  const isBounded = (size: number): boolean => head.slice(0, -size).ends(BEFORE_AN_OPTION);
  const isQuality = head.starts('be, tell us') && head.ends('#Adjective');
  if (isBounded(1) || isQuality) return head.slice(-1);
  const isPair = head.ends('#Capital|#Adjective #Noun|#Capital');
  return isBounded(2) && isPair ? head.slice(-2) : undefined;
}

/** In "tea or coffee in the morning", the last words serve both. "With milk" may not. */
function trimmed(items: Phrase[]): Phrase[] {
  const last = items.at(-1)!;
  const at = last.slice(1).indexOf(`${SHARED}|with|to`) + 1;
  const isOwn = items.slice(0, -1).some((item) => item.slice(1).has(`${SHARED}|${PREPOSITION}`));
  if (at === 0 || isOwn) return items;
  return last.slice(at).starts(SHARED) ? items.with(-1, last.slice(0, at)) : [];
}
