import type { Phrase } from '../../shared/reading/phrase.js';
import type { Target } from './command.js';
import { folderIn, RUNS_ON } from './names.js';
import { AND, DETERMINER, KIND, LIMIT, NOTES, VERB, WHEN } from './vocabulary.js';

// Things and people that exist already. As in names.ts, words that are left are unaccounted for.

const THEM = 'all|each|both? of? they|them|these|those all|both?, both, each one?';
const THE_ONE = `it|this|that, all? the|this|that|these|those|new new|share|review? ${KIND}`;
const WITHIN = `all|every|each? of? the|my? everything|file|content|item|what|whatever
  [that? be]? currently? in|inside|from|of`;
const ROLE = `#Actor|#Person|#Capital|#Address|team|client|customer|agency|studio|company|board|me,
  vendor|supplier|people|everyone|someone|somebody|anyone|anybody|legal|they|he|she|them|him|her|us`;
const NOBODY = `#Number|#WeekDay|#Month|#Preposition|#File|dropbox|google|nobody|noone|all|both|what,
  how|${NOTES}|watermark|access|rights|folder|password|link|drive|do|have|will|can|should|upload,
  ${VERB}, ${RUNS_ON}`;
/** The drive finds files by name, and cannot pick them by what they are like. */
const SELECTION = `all|every|each|any|a|an|some|whatever|whichever, my screen, #Gerund #Word,
  the|my? [#Superlative|latest|last|blurry|old|older|large|big|recent|duplicate|unused|expired]`;
const STRAY = `everything|something|anything|not|no|for|to|on|of|with|up|away|back|out|over|from|off,
  #Capital? 's? access, please|i|we|can|could|${WHEN}, [${VERB}] #Word`;
const CLAUSE = `everything|me|you|i|we|it|folder|link|#Preposition|#Size, ${LIMIT},
  #Word the|a|is|has|can`;

export function targetIn(words: Phrase): Target | undefined {
  if (words.only(THEM)) return { is: 'pronoun', plural: true };
  const pronoun = words.only(THE_ONE);
  if (pronoun) return { is: 'pronoun', plural: /(?<!thi)s$/i.test(pronoun.text) };
  const within = words.lead(WITHIN);
  if (within || words.starts('the|my|our? folder') || / folder$/i.test(words.text)) {
    const folder = folderIn(words);
    return folder && { is: within ? 'contents' : 'folder', folder };
  }
  words.lead('these|both|the two|three? following? files :?, both');
  const items = words.items(AND);
  const isOrder = items.slice(1).some((item) => item.is('#Infinitive [#Word]* #Plural|#Adverb'));
  if (isOrder || items.some(isMoreThanAName)) return undefined;
  const written = items.map((item) => item.text.replace(/["“”‘’«»]|(?<!\w)'|'(?!\w)/g, ''));
  return { is: 'names', names: items.map(withoutArticle), written };
}

function withoutArticle(name: Phrase): string {
  const noun = name.has('#File|#Quoted') ? `${KIND}|asset|audio|track|recording|pdf` : 'file';
  if (name.length > 1) name.lead(`${DETERMINER} [${noun} #Called?]?`);
  return name.verbatim();
}

/** Words after a pronoun, a quotation or an extension are a condition, as in "a.pdf for a week". */
function isMoreThanAName(name: Phrase): boolean {
  if (name.isRead || name.is(`${DETERMINER}? file?`) || name.starts(STRAY)) return true;
  if (name.slice(0, -1).has('it|them|#File|#Quoted|except|excluding|than|apart')) return true;
  if (name.has('#File')) return name.has(name.starts('#Capital') ? 'link' : 'of|for|on|link|#Size');
  const isNoFile = name.starts(SELECTION) || name.is(`${DETERMINER}|this? [${ROLE}|account|drive]`);
  return name.has(CLAUSE) || (isNoFile && !name.has('#Capital|#Quoted'));
}

/** Who is meant, if the words are people. Any one noun can be someone, but in a list only a role. */
export function people(words: Phrase, acts: boolean = false): string | undefined {
  const items = words.slice().items(`${AND}, or|&`);
  const isPerson = (person: Phrase): boolean => {
    const isDefinite = person.lead('all|each? of? the|my|our') && items.length === 1;
    if (!person.is('her')) person.lead(DETERMINER);
    // Files come from "the wedding" too, but that is nobody.
    if (person.has(NOBODY) || person.ends('wedding|party|trip|event|shoot|phone')) return false;
    const role = person.trail(acts || isDefinite ? `#Word, ${ROLE}` : ROLE);
    return !!role && person.length <= 2 && !person.has('#Pronoun');
  };
  return items.every(isPerson) ? words.verbatim() : undefined;
}
