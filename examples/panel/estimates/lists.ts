import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { OR, WH } from './vocabulary.js';
import { coreOf } from './wording.js';

export const OPTIONS = 'the|these|our|my? #Number? answer? options|choices|candidates|items';
export const BETWEEN_ITEMS = `#Comma ${OR}|and?, ${OR}|/|against|#Bar`;
/** Words that announce a list. */
export const OFFERING = `with|use? ${OPTIONS} be?, the? shortlist|finalists be?, show them,
  [i|we, the|my #Word] [ca|can not decide|choose, be torn|deciding|choosing|stuck] between,
  between|compare|either, out? of, offer|give them?, i|we be down to, it be either|between,
  they be, given? the|a choice of|between|be, [let them]? choose|pick from|between, i|we be think,
  my|our|the? names|ideas be`;
const LEADS_IN = `they|it|we|i|you|is|are|maybe|perhaps|like|say|try|choice|choose|pick|between,
  from|including|think|consider|decide|if|for|use|include|them`;
const RUNS_ON = `#Word [for|as|when|if|because|by|please|is|are|would|should|first|last|i|thanks,
  in|at|on|to #Capital|the|a|your|our]`;
/** After these words a question is whole, so what follows its comma is the first option. */
const WHOLE = `the|a|an|your|our|their|this|for|in|on|at|to #Adjective|more|most|favourite? #Word?
  #Word, better|best|first|next|today|tonight|tomorrow|#Adverb|#Comparative|#Superlative|#Pronoun,
  more|most|less|least #Adjective?, you|they|people|we|i would? #Word, be`;

/** "And" joins only the last two items, and none in a list that has "or". */
export function itemsOf(list: Phrase): Phrase[] {
  const items = list.slice().items(BETWEEN_ITEMS);
  const others = items.slice(0, -1);
  const isClosed = list.has(`${OR}, #Comma and`) || others.some((item) => item.has('and'));
  return isClosed ? items : [...others, ...items.at(-1)!.items('and')];
}

/** The options beside the question, or nothing if their ends are in doubt. */
export function listedIn(lists: Phrase[], lines: Phrase[], goal: string): Phrase[] | undefined {
  const [only, another] = [...lists, ...lines];
  if (!only) return [];
  if (!another) return itemsOffered(only);
  // A line that has no bullet, or that is a list itself, is unlike the others.
  const bullets = goal.match(/^ *(?:[-*•]|\w\.) |\b\w\) /gm)?.length ?? lines.length;
  const areAlike = bullets === lines.length && lines.every((line) => itemsOf(line).length < 3);
  return lists.length === 0 && areAlike ? lines : undefined;
}

function itemsOffered(words: Phrase): Phrase[] | undefined {
  const offered = words.slice();
  const lead = offered.lead(OFFERING);
  // In "torn between tea and coffee for breakfast", the last words are no part of an option.
  const end = lead?.has('between|down') ? 'for|as a|an|the|our|my' : 'to choose|pick from';
  const [list] = offered.around(end);
  const items = itemsOf(list);
  // Nor are they in "tea or coffee, if you like".
  const hasTail = list.has(OR) && list.slice().items(OR).at(-1)!.has('#Comma');
  // In "spring summer autumn or winter", the commas may have been left out.
  const slack = list.has('#Comma|#Capital|#Quoted|and|a|an|the|of|to|in|on') ? 3 : 1;
  const isUneven = standsOut(items, LEADS_IN, slack) || standsOut(items.toReversed(), RUNS_ON);
  return hasTail || isUneven ? undefined : items;
}

/** Whether the first item is so unlike the others that it may hold more than an option. */
export function standsOut([item, ...others]: Phrase[], cues: Terms, slack: number = 3): boolean {
  const extra = item!.length - Math.max(...others.map(({ words }) => words.length));
  const isCued = item!.has(cues) && !others.some((other) => other.has(cues));
  return extra > slack || (extra > 0 && isCued);
}

/** Parts "Which is better, tea or coffee?" at its comma, and not "Why drink tea, gin or rum?" */
export function listAfterComma(question: Phrase): [question: Phrase, list?: Phrase] {
  const [head, list] = coreOf(question).around('#Comma');
  if (!list?.has(OR) || !head.has(WH) || endsInItem(head, list)) return [question];
  return [question.slice(0, -list.length - 1), list];
}

function endsInItem(head: Phrase, list: Phrase): boolean {
  const listing = `which one? of, between|among|${OR}, out of, you|they rank|rate|compare`;
  if (head.has(listing) && !head.has('these|following')) return true;
  const article = ['the', 'a|an'].find((word) => list.starts(word));
  if (article) {
    return head.slice(-2).starts(article) && !head.slice(-3).has('better|best|be|for|in|at|on');
  }
  const isAlike = (kind: string): boolean => head.ends(kind) && list.starts(kind);
  if (head.ends('prefer|more|better|best #Capital') && isAlike('#Capital')) return true;
  if (head.ends(WHOLE) || (head.has('which') && !head.slice(-3).has('from|prefer'))) return false;
  return ['#Capital', '#Noun', '#Adjective', '#Number', '#Quoted'].some(isAlike);
}
