import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { FolderPhrase, Target } from './command.js';
import { DETERMINER, FORMAT, INTO, KIND, LATER, NOTES, PERIOD, VERB, WHEN } from './vocabulary.js';

// Each reader here takes its words only if they are what it hoped for. Words that it leaves are
// unaccounted for, so the request is then not carried out.

export const AND = '#Comma and?, and';
const ASSET = 'asset|audio|track|recording|spreadsheet|pdf|doc|attachment|object|item';
const ROLE = `#Actor|#Person|#Capital|#Address|team|client|customer|agency|studio|company|board,
  vendor|supplier|other|people|everyone|everybody|someone|somebody|anyone|anybody,
  marketing|legal|finance|sales|production|they|he|she|them|him|her|me|us`;
const NOT_A_PERSON = `#Number|#WeekDay|#Month|#Preposition|#File|dropbox|google|nobody|noone|all|both|what|how,
  ${NOTES}|watermark|expiry|access|rights|permission|folder|password|link|drive|do|have|will|can|should|upload, ${VERB}`;
/** Files come from these too, but "the wedding" is nobody, as against "the wedding guests". */
const A_SOURCE = `wedding|party|trip|event|shoot|conference|holiday|concert|camera|phone|laptop,
  computer|website`;
/** An unquoted name with one of these probably runs on into a condition or another instruction. */
const RUNS_ON = `and|#Comma|:|but|or|unless|until|whenever|before|by|within|with|without|except|per|url,
  only|instead|no|not|never|so|that|which|where|every|each|at|is|are|was|be|#Quoted|#Called,
  ${INTO}|${WHEN}|${LATER}, #Number|a|an ${PERIOD}`;
/** What people ask and wait for that no upload link brings. */
const NOT_A_FILE = `approval|access|permission|help|go-ahead|sign-off|ok|email|e-mail|message,
  reply|answer|response|payment|chance|back|home|time|link|folder|review|comment|feedback|money,
  opinion|thought|input|decision|signal|meeting|call|confirmation|update|news|refund|completion,
  ${PERIOD}|#WeekDay`;
/** Other drives have these places. A new folder of that name is not what was asked for. */
const NOT_A_FOLDER = `trash|bin|root|drive|top-level|computer|laptop|phone|desktop|one|folders,
  here|different|another|other|right|somewhere|top|bottom|front|end, recycle bin, top level, my? google drive,
  dropbox|onedrive|icloud|sharepoint|slack|youtube|s3`;
/** The drive finds files by name, and cannot pick them by what they are like. */
const A_SELECTION = `all|every|each|any|whatever|whichever, the|my? #Superlative|latest|last,
  the|my? blurry|old|older|large|big|recent|duplicate|unused|bad|other|expired`;

/** A name to give to something. No lookup will catch a mistake, so it must swallow nothing else. */
export function newName(words: Phrase, unfit: Terms): string | undefined {
  if (words.is('#Quoted') || /^(?:To|In) \p{Lu}\p{Ll}+$/u.test(words.text)) return words.verbatim();
  const last = words.slice(-1);
  const runsOn = words
    .slice()
    .drop("'s")
    .has(`${RUNS_ON}, it|them|me, link for|to|of, #Infinitive the|my|#File`);
  const isCutOff =
    last.is(`${DETERMINER}|of|for|from|on|off|late|read-only|deleted|here|#Adverb`) &&
    !last.is('#Capital');
  const isUnfit = words.isRead || words.words.length > 6 || words.is(unfit);
  return runsOn || isCutOff || isUnfit ? undefined : words.verbatim();
}

/** What is asked of someone. For mere "files" it has no title. */
export function wanted(words: Phrase): { title?: string } | undefined {
  const vague = `${DETERMINER}|any? more|new|first|next? file|upload|batch, something|anything else|new?`;
  if (words.only(vague)) return {};
  if (words.starts('from|for|to|of|more|less|over, at least')) return undefined;
  words.lead('a copy of, the? upload|delivery|arrival|submission of');
  if (words.is(`${DETERMINER}? [${NOTES}|#Person|#Actor|client|team|agency]`)) return undefined;
  words.lead(DETERMINER);
  const head = words.slice();
  head.cut('for|of|on|from|to');
  const isVague = words.has(
    `they|one|nothing|everything|none|all, ${NOTES} on|about, of|for|on #File, #Number files, #File from`,
  );
  const title = isVague || head.trail(NOT_A_FILE) ? undefined : newName(words, NOT_A_FILE);
  return title ? { title } : undefined;
}

/** In "a copy of the Launch folder", not all the words before "folder" are its name. */
export function isPlain(name: Phrase): boolean {
  return name.is('#Quoted, to|in #Capital') || !name.has('#Preposition|of|the|my|our');
}

export function folderIn(words: Phrase): FolderPhrase | undefined {
  if (words.is('a new? folder')) return undefined;
  if (words.only('it|there, the|this|that same|new? folder')) return {};
  const article = words.lead('the|my|our|a whole|entire? [of the]?');
  const noun =
    words.lead('new? folder|directory #Called?') ??
    (isPlain(words) && words.trail('folder|directory'));
  // With no "folder" and no capital, "the cloud" or "the news" is just a noun.
  const isNoun = article && !noun && !words.has('#Capital|#Quoted|inbox|archive');
  const isElsewhere =
    !noun && words.slice(-1).is(`drive|account|format|order|#WeekDay|#Address|pdf|${FORMAT}`);
  if (isNoun || isElsewhere || words.has('folder|#File') || words.starts('for')) return undefined;
  const name = newName(words, NOT_A_FOLDER);
  return name ? { name } : undefined;
}

export function targetIn(words: Phrase): Target | undefined {
  const many = `all|each|both? of? they|them|these|those all|both?, both, each one?,
    what|whatever arrive|land|come in?`;
  const kind = `all? the|this|that|these|those|new new|share|review? ${KIND}`;
  const pronoun = words.only(`${many}, ${kind}, it|this|that`);
  if (pronoun) {
    return { is: 'pronoun', plural: pronoun.is(many) || /(?<!thi)s$/i.test(pronoun.text) };
  }
  const within = words.lead(`all|every|each? of? the|my? everything|file|content|item|what|whatever
    [that? be]? currently? in|inside|from|of`);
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
  const noun = name.has('#File|#Quoted') ? `${DETERMINER} ${KIND}|${ASSET} #Called?,` : '';
  if (name.words.length > 1) name.lead(`${noun} ${DETERMINER} file #Called?, ${DETERMINER}`);
  return name.verbatim();
}

/** Words after a pronoun, a quotation or an extension are a condition, as in "a.pdf for a week". */
function isMoreThanAName(name: Phrase): boolean {
  const stray = `everything|something|anything|not|no|for|to|on|of|with|up|away|back|out|over|from|off,
    #Capital? 's? access`;
  if (name.isRead || name.is(`${DETERMINER}? file?`) || name.starts(stray)) return true;
  if (name.slice(0, -1).has('it|them|#File|#Quoted')) return true;
  if (name.has('#File')) return name.has(name.starts('#Capital') ? 'link' : 'of|for|on|link|#Size');
  const isNoFile =
    name.starts(A_SELECTION) || name.is(`[${DETERMINER}|this]? [${ROLE}|account|drive]`);
  if (isNoFile && !name.has('#Capital')) return true;
  const more = `except|but|not|unless|until|everything|me|us|you|i|we|folder|folders|link|password,
    #Preposition|#Size|${LATER}`;
  return name.has(more) || (name.starts('a|an|some, #Gerund #Word') && !name.has('#Capital'));
}

/** Who is meant, if the words are people. Any one noun can be someone, but in a list only a role. */
export function people(words: Phrase, acts: boolean = false): string | undefined {
  const items = words.slice().items(`${AND}, or|&`);
  const isPerson = (person: Phrase): boolean => {
    const isDefinite = Boolean(person.lead('all|each? of? the|my|our'));
    const role = acts || (isDefinite && items.length === 1) ? `#Word, ${ROLE}` : ROLE;
    if (!person.is('her')) person.lead(DETERMINER);
    if (person.slice().drop("'s").has(`${NOT_A_PERSON}, ${RUNS_ON}`)) return false;
    if (person.slice(-1).is(A_SOURCE)) return false;
    return Boolean(person.trail(role)) && person.words.length <= 2 && !person.has('#Pronoun');
  };
  return items.every(isPerson) ? words.verbatim() : undefined;
}
