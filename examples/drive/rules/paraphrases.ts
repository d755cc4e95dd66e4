import { Phrase } from '../../shared/reading/phrase.js';
import { covers, type Slots } from '../../shared/reading/terms.js';
import { type Word, wordsIn } from '../../shared/reading/words.js';
import { FORMAT, INTO, MAKE, WANT, WHEN } from './vocabulary.js';

/** Words that only bring a thing up, for the instruction after them to act on. */
export const TOPIC = '[take|grab|find|watch|monitor, keep an eye on]';

/** Another order of words, and the plain one. A semicolon parts two instructions. */
const PARAPHRASES = [
  `[${WANT}, get|have] {a}+ [to be]? {done} [{b}+]? => {done} {a} {b}`,
  '[can|could {a}+, {a}+ [should|must|can, need to]] be {done} [{b}+]? => {done} {a} {b}',
  `${INTO} {a} #Comma please? {verb} {b}+ => {verb} {b} into {a}`,
  'take {a}+ [out of, from] {c} and {verb} it|them {b}+ => {verb} {a} from {c} {b}',
  `${TOPIC} {a}+ and {verb} it|them [{b}+]? => {verb} {a} {b}`,
  `${TOPIC} {a} and {b} ${WHEN} [{c}]? it [{d}]? => {b} when {c} {a} {d}`,
  `${TOPIC} {a} and {b} ${WHEN} {c} => {b} when {c} on {a}`,
  '{a} the second {b} => {a} when {b}',
  '{a} need {kind} => make {kind} for {a}',
  '[{a}]? upon|on the? [receipt|arrival of, receiving] {b} => {a} when we receive {b}',
  '{verb} {a} that land|arrive|appear {b} [once they arrive]? => {verb} them when {a} land {b}',
  '{verb} {kind} of {file} [{a}]? once|when it {b} => {verb} it {a} when {kind} of {file} {b}',
  '{verb} {a} #Comma? with|containing {b}+ [in it, inside] => {verb} {a}; move {b} there',
  '{verb} the? {a} and {b} folders => {verb} folder {a}; {verb} folder {b}',
  `${MAKE} upload links for {a} and for? {b} => request {a}; request {b}`,
  `${MAKE} {a} and another|one #Called {b} => make {a}; make a folder {b}`,
  '{verb} both? {kind} and {other} of|for {a}+ => {verb} {kind} of {a}; {verb} {other} of {a}',
  '{verb} {a}+ #Comma {more}+ #Comma? and {last}+ => {verb} {a}; {verb} {more}; {verb} {last}',
  '{verb} {a}+ #Comma? and {more}+ => {verb} {a}; {verb} {more}',
].map((each) => each.split(' => ', 2));

const PRODUCT = `a|an|the? [share|review|public? link, notes|comments,
  thumbnail|preview|rendition|${FORMAT} version?]`;
/** Without one of these, the words after "and" may be an instruction of their own. */
const OBJECT = 'to|into|in|of|from|with|for|folder|folders|files|links';

/** What a slot must hold. The others take any words. */
const FITS: Record<string, (words: Phrase) => boolean> = {
  verb: (words) => words.is(`#Verb|resize|unshare|share|list|request me?, ${MAKE}, stop sharing`),
  done: (words) => words.is('move|share|unshare|resize|convert|revoke|put|scale|disable'),
  file: (words) => words.is('#File|#Quoted'),
  kind: (words) => words.is(PRODUCT),
  other: (words) => words.is(PRODUCT),
  more: (words) => words.has(OBJECT) && !words.starts('#Preposition'),
  last: (words) => words.has(OBJECT) && !words.starts('#Preposition'),
};

/** What `read` gives for the first paraphrase of which it can read every part. */
export function inOtherWords<Meaning>(
  { words }: Phrase,
  read: (part: Phrase) => Meaning[] | undefined,
): Meaning[] | undefined {
  let parts: (Meaning[] | undefined)[] = [];
  const isRead = (plain: string, slots: Slots): boolean => {
    const fits = ([name, held]: [string, Slots[string]]): boolean =>
      FITS[name]?.(new Phrase(held)) ?? true;
    if (!Object.entries(slots).every(fits)) return false;
    parts = plain.split('; ').map((part) => read(filled(part, slots)));
    return parts.every(Boolean);
  };
  const isFound = PARAPHRASES.some(([terms = '', plain = '']) =>
    covers(terms, words, (slots) => isRead(plain, slots)),
  );
  return isFound ? parts.flatMap((part) => part ?? []) : undefined;
}

function filled(plain: string, slots: Slots): Phrase {
  const fill = (word: string): readonly Word[] =>
    word.startsWith('{') ? (slots[word.slice(1, -1)] ?? []) : wordsIn(` ${word}`);
  return new Phrase(plain.split(' ').flatMap(fill));
}
