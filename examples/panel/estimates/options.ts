import { Phrase } from '../../shared/reading/phrase.js';
import { AUXILIARY, PEOPLE, WH } from './direct-speech.js';
import { coreOf, isYesOrNo, OR, typeOfWording, YES_OR_NO } from './wording.js';

const ABOUT_THEM = `#Comma? which|you|${PEOPLE}|${AUXILIARY},
  sounds|looks|seems|feels|tastes|suits|works|makes|goes|fits`;
const GOES_ON = 'as|in|at|on|for|when|after|before|during|to|if';
const OFFERS = 'you like more|best|most?, you want, you choose|pick from?';

/** "And" joins only the last two items, and none in a list that has "or". */
export function itemsOf(list: Phrase): Phrase[] {
  const hasOr = list.has(OR);
  const items = list.slice().items(`#Comma ${OR}|and?, ${OR}|/|against|#Bar`);
  const isClosed =
    hasOr || list.has('#Comma and') || items.slice(0, -1).some((item) => item.has('and'));
  return [...items.slice(0, -1), ...(isClosed ? items.slice(-1) : items.at(-1)!.items('and'))];
}

/** The comma in "which is better, tea or coffee" ends the question. That in "why drink tea, coffee or cocoa" does not. */
export function endsInItem(before: Phrase, next: Phrase): boolean {
  if (before.has('which one? of, rank|rate|order|sort|compare') && !before.has('these|following'))
    return true;
  if (!before.has(WH)) return true;
  const article = ['the', 'a|an'].find((word) => next.starts(word));
  if (article)
    return (
      before.slice(-2).starts(article) &&
      !before.slice(-3).has('better|best|more|most|for|in|at|on')
    );
  const setting =
    'the|a|an|your|our|their|this|for|in|on|at #Adjective|more|most|favourite? #Word? #Word';
  const endings = `${setting}, better|best|first|next|today|tonight|tomorrow|#Adverb|#Comparative|#Superlative|#Pronoun, more|most|less|least #Adjective?, you|they|people would? #Verb`;
  const isOffering =
    before.slice(-3).has('of|from') || (before.slice(-1).is('#Capital') && next.starts('#Capital'));
  if (before.slice().trail(endings) ?? (before.has('which') && !isOffering)) return false;
  return ['#Capital', '#Noun', '#Adjective', '#Number', '#Quoted'].some(
    (kind) => before.slice(-1).is(kind) && next.starts(kind),
  );
}

/** In "should we get a cat or a dog", the first option is as long as the last, and built like it. */
function lastAlternatives(wording: Phrase): Phrase[] {
  const [first, ...others] = itemsOf(wording);
  const last = others.at(-1);
  const length = last?.words.length ?? 0;
  const leads = last?.words[0]?.key ?? '';
  const echo = /^(?:in|on|at|by|from|to|the|an?|your|too)$/.test(leads)
    ? first!.lastIndexOf(leads)
    : -1;
  const [option, before] = [
    first!.slice(echo < 0 ? -length : echo),
    first!.slice(echo < 0 ? -length - 1 : echo - 1),
  ];
  const kinds = ['#Determiner|your', 'too', '#Preposition|to|in|on|at|by', '#Infinitive'];
  const isAlike =
    length === 1 ||
    (length === 2 && [0, 1].some((at) => option.words[at]?.key === last?.words[at]?.key)) ||
    kinds.some((kind) => option.starts(kind) && last?.starts(kind));
  const isOffered =
    option.starts('a|an|your|too') ||
    before.starts('you|#Verb|#Preposition|#Pronoun|to|be|in') ||
    option.starts('#Preposition|in|on|at|by');
  const isWhole = !before.starts('-|#Number') && !option.has(`you|${AUXILIARY}`);
  return last && isAlike && isWhole && (isOffered || length === 2) ? [option, ...others] : [];
}

/** In "rather have tea or coffee" and "prefer to go to Rome or Oslo", the first words serve both. */
function offered(list: Phrase, wording: Phrase): Phrase[] {
  list.trail('better|best|more|most');
  const items = list.has(OR) ? itemsOf(list) : [];
  const [first, last] = [items[0], items.at(-1)];
  const hasVerb = first?.lead('to') ?? wording.has('rather|sooner');
  if (!first || !last || !hasVerb || last.lead('to') || first.words.length === 1) return items;
  const isNoun = last.words.length === 1 && first.starts('have|eat|drink|buy|use|get|own');
  if (last.starts('#Infinitive|be|not') && !isNoun) return items;
  if (first.starts('a|an|the')) return items;
  first.words.shift();
  if (last.words.length === 1 && first.words.length === 2) first.lead('#PastTense|paid');
  if (!last.starts('#Preposition|to|by')) first.lead('#Preposition|to|by');
  return items;
}

function candidatesIn(wording: Phrase): Phrase[] {
  const words = (wording.starts('out? of') ? wording : coreOf(wording)).slice();
  if (
    words.lead('is, tell us whether, do you think') &&
    words.cut('[be|look|sound]? the|a? better|best|more|most')
  )
    return words.has(OR) ? itemsOf(words) : [];
  if (words.lead('which one? of, out? of')) return words.cut(ABOUT_THEM) ? itemsOf(words) : [];
  const list = words.cut(
    'between|among, out of, rank|order|sort|put|rate|list|arrange, choose|pick|select [a|an|one|the #Word #Word?]? from',
  );
  list?.cut('by, in order, from #Adjective|most|least|best');
  if (list) return itemsOf(list.trim('the names|words|colours|colors|options|brands|titles'));
  const offer = words.cut('rather|sooner|prefer|favour|favor') ?? words.cut(OFFERS);
  if (offer) return offered(offer, wording);
  if (wording.starts(YES_OR_NO))
    return words.cut('you like')
      ? offered(wording.slice(wording.indexOf('like') + 1), wording)
      : lastAlternatives(wording);
  return typeOfWording(wording) ? [] : itemsOf(words);
}

/** Options inside the question itself. It gives none where their ends are in doubt. */
export function optionsWithin(wording: Phrase): Phrase[] {
  const joins = wording.starts(YES_OR_NO) ? OR : `${OR}|and`;
  if (wording.has(`#Quoted #Comma? ${joins} #Quoted`)) {
    return wording.words.map((word) => new Phrase([word])).filter((word) => word.is('#Quoted'));
  }
  const items = isYesOrNo(wording) ? [] : candidatesIn(wording);
  const [first, last] = [items[0], items.slice(1).at(-1)];
  if (!first || !last || first.starts('these|them, the following')) return [];
  // The question's own words have run into an option.
  const longest = Math.max(...items.slice(1).map(({ words }) => words.length));
  if (
    items.some((item) => item.has(`${WH}|whether|rank|#Comma|you`)) ||
    first.words.length > longest + 2
  )
    return [];
  if (first.starts('your') && !last.starts('your')) return [];
  // In "tea or coffee in the morning", the last words belong to both. In "with milk", they may not.
  const [own, shared] = [
    first.indexOf(`${GOES_ON}|with|from|by`),
    last.slice(1).indexOf(`${GOES_ON}|with`),
  ];
  if (shared < 0 || own >= 0) return items;
  const isShared =
    last.slice(shared + 1).starts(GOES_ON) &&
    !wording.has('rather') &&
    shared < first.words.length + 1;
  return isShared ? items.with(-1, last.slice(0, shared + 1)) : [];
}
