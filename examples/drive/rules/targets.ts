import { Phrase } from '../../shared/reading/phrase.js';
import type { Target } from './command.js';
import { ELSEWHERE, folderIn, RUNS_ON } from './names.js';
import { AND, DETERMINER, KIND, LIMIT, NOTES, VERB, WHEN } from './vocabulary.js';

// Things and people that exist already. As in names.ts, words that are left are unaccounted for.

const THEM = 'all|each|both? of? they|them|these|those all|both?, both, each one?';
const THE_ONE = `it|this|that, all? the|this|that|these|those|new new|share|review? ${KIND}`;
const WITHIN = `all|every|each? of? the|my? everything|file|content|item|what|whatever
  [that? be]? currently? in|inside|from|of`;
const ROLE = `#Actor|#Person|#Capital|#Address|team|client|customer|agency|studio|company|board|me,
  vendor|supplier|people|everyone|someone|somebody|anyone|anybody|legal|marketing|finance|sales|guy,
  applicant|guest|student|parent|staff|member|they|he|she|them|him|her|us`;
const NOBODY = `#Number|#WeekDay|#Month|#Preposition|#File|google|nobody|noone|all|both|what|how,
  just|${NOTES}|${KIND}|watermark|access|rights|folder|password|expiry|logo|invoice|contract|inbox,
  do|have|will|can|should|cc|copy|invite|remind|tag, ${ELSEWHERE}, ${VERB}, ${RUNS_ON}`;
/** In "when Tom forgets to send it", the second word is no part of who he is. */
const DEED = '#Person|client|someone #Verb, #Word forget|fail|refuse|decline|stop|finish|agree|try';
/** The drive finds files by name, and cannot pick them by what they are like. */
const SELECTION = `all|every|each|any|a|an|some|whatever|whichever, my screen, the? rest|original,
  the|my? #Superlative|other|remaining|latest|last|blurry|old|older|large|big|recent|duplicate`;
const STRAY = `everything|something|anything|not|no|for|to|on|of|with|up|away|back|out|over|from,
  #Capital? 's? access, off|only|please|i|we|can|could|${WHEN}, [${VERB}] #Word`;
const CLAUSE = `everything|me|you|i|we|it|its|folder|link|to|#Preposition|#Size|pngs|jpgs|jpegs|pdfs,
  sorry, ${LIMIT}, #Word the|a|that|is|has|can, #Ordinal|same|'s #Number? file|one|upload`;

export function targetIn(words: Phrase): Target | undefined {
  words.lead(`the|this? ${KIND}? :`);
  if (words.only(THEM)) return { is: 'pronoun', plural: true };
  const pronoun = words.only(THE_ONE);
  if (pronoun) return { is: 'pronoun', plural: /(?<!thi)s$/i.test(pronoun.text) };
  if (words.lead(WITHIN)) return inFolder(words, 'contents');
  if (words.starts('the|my|our? folder') || / folder$/i.test(words.text)) return inFolder(words);
  words.lead('these|both|the two|three? following? files :?, both');
  // After a comma or an "and" may come an afterthought or an instruction, and no second name.
  const isOrder = words.has('#Comma|and #Infinitive #Word') || words.ends('and #Infinitive|close');
  const isCutOff = words.has('#Comma') && !words.has('and') && !words.ends('#File|#Quoted');
  const parts = words.items(AND);
  if (isOrder || isCutOff || parts.some(isMoreThanAName)) return undefined;
  const items = parts.flatMap(unpacked);
  const written = items.map((item) => item.text.replace(/["“”‘’«»]|(?<!\w)'|'(?!\w)/g, ''));
  return { is: 'names', names: items.map(withoutArticle), written };
}

export function inFolder(words: Phrase, is: 'folder' | 'contents' = 'folder'): Target | undefined {
  const folder = folderIn(words);
  return folder && { is, folder };
}

function unpacked(item: Phrase): Phrase | Phrase[] {
  return item.values<boolean>('#File')[0] ? new Phrase(item.text).items(AND) : item;
}

function withoutArticle(name: Phrase): string {
  const noun = name.has('#File|#Quoted') ? `${KIND}|asset|audio|track|recording|pdf` : 'file';
  if (name.length > 1) name.lead(`${DETERMINER} [${noun} #Called?]?`);
  return name.verbatim();
}

/** Words after a pronoun, a quotation or an extension are a condition, as in "a.pdf for a week". */
function isMoreThanAName(name: Phrase): boolean {
  if (name.slice(0, -1).has('it|them|#File|#Quoted|except|excluding|than|apart')) return true;
  if (/^(?:\p{Lu}\p{Ll}+ (?:of |to )?)+\p{Lu}\p{Ll}\S*$/u.test(name.text)) return false;
  if (name.isRead || name.is(`${DETERMINER}? file?, #FirstName`) || name.starts(STRAY)) return true;
  if (name.has('#File')) return name.has(name.starts('#Capital') ? 'link' : 'of|for|on|link|#Size');
  const isNoFile = name.starts(SELECTION) || name.is(`${DETERMINER}|this? [${ROLE}|account|drive]`);
  const isManner = name.slice(1).ends('#Adverb') && !name.ends('#Capital');
  return name.has(CLAUSE) || isManner || (isNoFile && !name.has('#Capital|#Quoted'));
}

/** Who is meant, if the words are people. Any noun can be someone, but in a list only a role. */
export function people(words: Phrase, acts: boolean = false): string | undefined {
  const items = words.slice().items(`${AND}, or|&`);
  const isPerson = (person: Phrase): boolean => {
    const isDefinite = person.lead('all|each? of? the|my|our') && items.length === 1;
    if (person.is('her|them')) return true;
    person.lead(DETERMINER);
    // Files come from "the wedding" too, but that is nobody.
    if (person.has(NOBODY) || person.ends('wedding|party|trip|event|shoot|phone')) return false;
    const role = person.trail((acts || isDefinite) && !person.has(DEED) ? '#Word|#Address' : ROLE);
    return !!role && person.length <= 2 && !person.has('#Pronoun');
  };
  return items.every(isPerson) ? words.verbatim() : undefined;
}
