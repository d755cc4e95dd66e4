import type { Phrase } from '../../shared/reading/phrase.js';
import { OR, WH } from './vocabulary.js';
import { coreOf } from './wording.js';

export const OPTIONS = 'the|these|our|my? #Number? answer? options|choices|candidates';
/** Words that announce a list. */
export const OFFERING = `with|use? ${OPTIONS} be?, they be, out? of, either|compare|offer,
  [i|we [ca|can not decide|choose, be torn|deciding|choosing]]? between, choose|pick from|between`;
const LEADS_IN = 'they|it|we|i|you|is|are|if|maybe|like|say|try|from|include|use|give|given|test';
const RUNS_ON = '#Word for|as|when|if|because|by|is|are|would|should|first|choose';
/** After these words a question is whole, so what follows its comma is the first option. */
const WHOLE = `the|a|an|your|our|their|this|for|in|on|at|to #Adjective|more|most? #Word? #Word,
  better|best|first|next|today|tonight|#Adverb|#Adjective|#Pronoun|be, you|they|we|i would? #Word`;

/** "And" joins only the last two items. It gives none for "Tom and Jerry, Popeye and Pluto". */
export function itemsOf(list: Phrase): Phrase[] {
  const items = list.slice().items(`#Comma ${OR}|and?, ${OR}|/|#Bar`);
  if (list.has(`${OR}|/|#Bar, #Comma and`) || !items.at(-1)!.has('and')) return items;
  const last = items.pop()!;
  return items.some((item) => item.has('and')) ? [] : [...items, ...last.items('and')];
}

/** The options in a list beside the question. It gives none where their ends are in doubt. */
export function optionsBeside(words: Phrase): Phrase[] {
  const list = words.slice().trim(OFFERING);
  const items = itemsOf(list);
  // "Tea or coffee, if you like" runs on, and "spring summer autumn or winter" has no commas.
  const runsOn = list.has(OR) && list.slice().items(OR).at(-1)!.has('#Comma');
  const slack = list.has('#Comma|#Capital|#Quoted|and|a|an|the|of|to|in|on') ? 3 : 1;
  const isUneven = standsOut(items, LEADS_IN, slack) || standsOut(items.toReversed(), RUNS_ON, 3);
  return runsOn || isUneven ? [] : items;
}

/** Whether the first item is so unlike the others that it may hold more than an option. */
export function standsOut([item, ...others]: Phrase[], cues: string, slack: number): boolean {
  if (!item) return true;
  const extra = item.length - Math.max(...others.map(({ length }) => length));
  return extra > slack || (extra > 0 && item.has(cues) && !others.some((each) => each.has(cues)));
}

/** Parts "Which is better, tea or coffee?" at its comma, and not "Why drink tea, gin or rum?" */
export function splitList(question: Phrase): [question: Phrase, list?: Phrase] {
  const [head, list] = coreOf(question).around('#Comma');
  const isListing = head.has(`which of, between|among|${OR}, out of, you rank|rate, choose from`);
  if (!list?.has(OR) || !head.has(WH) || (isListing && !head.has('these'))) return [question];
  const isWhole = head.ends(WHOLE) || (head.has('which') && !head.ends('prefer|more #Capital'));
  const isAlike = ['#Capital', '#Noun', '#Quoted'].some(
    (tag) => head.ends(tag) && list.starts(tag),
  );
  return isWhole || !isAlike ? [question.slice(0, -list.length - 1), list] : [question];
}
