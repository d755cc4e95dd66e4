import type { Phrase } from '../../shared/reading/phrase.js';
import type { Target } from './command.js';
import { AND, folderIn, RUNS_ON } from './names.js';
import { DETERMINER, EXCEPT, KIND, LATER, NOTES, VERB } from './vocabulary.js';

// Things and people that exist already. As in names.ts, words that are left are unaccounted for.

const THEM = `all|each|both? of? they|them|these|those all|both?, both, each one?,
  what|whatever arrive|land|come in?`;
const THE_ONE = `it|this|that, all? the|this|that|these|those|new new|share|review? ${KIND}`;
const WITHIN = `all|every|each? of? the|my? everything|file|content|item|what|whatever
  [that? be]? currently? in|inside|from|of`;
const NOUN = `${KIND}|asset|audio|track|recording|spreadsheet|pdf|doc|attachment|object|item`;
const ROLE = `#Actor|#Person|#Capital|#Address|team|client|customer|agency|studio|company|board,
  vendor|supplier|other|people|everyone|everybody|someone|somebody|anyone|anybody,
  marketing|legal|finance|sales|production|they|he|she|them|him|her|me|us`;
const NOT_A_PERSON = `#Number|#WeekDay|#Month|#Preposition|#File|dropbox|google|nobody|noone|all,
  both|what|how|${NOTES}|watermark|expiry|access|rights|permission|folder|password|link|drive,
  do|have|will|can|should|upload, ${VERB}, ${RUNS_ON}`;
/** Files come from these too, but "the wedding" is nobody, as against "the wedding guests". */
const SOURCE = 'wedding|party|trip|event|shoot|conference|holiday|camera|phone|laptop|website';
/** The drive finds files by name, and cannot pick them by what they are like. */
const SELECTION = `all|every|each|any|a|an|some|whatever|whichever, #Gerund #Word,
  the|my? [#Superlative|latest|last|blurry|old|older|large|big|recent|duplicate|unused|expired]`;
const STRAY = `everything|something|anything|not|no|for|to|on|of|with|up|away|back|out|over|from,
  off, #Capital? 's? access`;
const CONDITION = `but|not|unless|until|everything|me|us|you|i|we|folder|link|password,
  #Preposition|#Size|${LATER}, ${EXCEPT}`;

export function targetIn(words: Phrase): Target | undefined {
  if (words.only(THEM)) return { is: 'pronoun', plural: true };
  const pronoun = words.only(THE_ONE);
  if (pronoun) return { is: 'pronoun', plural: /(?<!thi)s$/i.test(pronoun.text) };
  const within = words.lead(WITHIN);
  if (within || words.starts('the|my|our? folder') || words.words.at(-1)?.key === 'folder') {
    const folder = folderIn(words);
    return folder && { is: within ? 'contents' : 'folder', folder };
  }
  words.lead('these|both|the two|three? following? files :?, both');
  const isList = words.values('#File').length > 1;
  const items = words.items(isList ? `${AND}, &|plus, as well as, along|together with` : AND);
  if (items.some(isMoreThanAName)) return undefined;
  const written = items.map((item) => item.text.replace(/["“”‘’«»]|(?<!\w)'|'(?!\w)/g, ''));
  return { is: 'names', names: items.map(withoutArticle), written };
}

function withoutArticle(name: Phrase): string {
  const noun = name.has('#File|#Quoted') ? NOUN : 'file';
  if (name.words.length > 1) name.lead(`${DETERMINER} [${noun} #Called?]?`);
  return name.verbatim();
}

/** Words after a pronoun, a quotation or an extension are a condition, as in "a.pdf for a week". */
function isMoreThanAName(name: Phrase): boolean {
  if (name.isRead || name.is(`${DETERMINER}? file?`) || name.starts(STRAY)) return true;
  if (name.slice(0, -1).has(`it|them|#File|#Quoted, ${EXCEPT}`)) return true;
  if (name.has('#File')) return name.has(name.starts('#Capital') ? 'link' : 'of|for|on|link|#Size');
  const isNoFile = name.starts(SELECTION) || name.is(`${DETERMINER}|this? [${ROLE}|account|drive]`);
  return name.has(CONDITION) || (isNoFile && !name.has('#Capital|#Quoted'));
}

/** Who is meant, if the words are people. Any one noun can be someone, but in a list only a role. */
export function people(words: Phrase, acts: boolean = false): string | undefined {
  const items = words.slice().items(`${AND}, or|&`);
  const isPerson = (person: Phrase): boolean => {
    const isDefinite = Boolean(person.lead('all|each? of? the|my|our'));
    const role = acts || (isDefinite && items.length === 1) ? `#Word, ${ROLE}` : ROLE;
    if (!person.is('her')) person.lead(DETERMINER);
    if (person.has(NOT_A_PERSON) || person.slice(-1).is(SOURCE)) return false;
    return Boolean(person.trail(role)) && person.words.length <= 2 && !person.has('#Pronoun');
  };
  return items.every(isPerson) ? words.verbatim() : undefined;
}
