import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { FolderPhrase } from './command.js';
import { DETERMINER, EXCEPT, FORMAT, INTO, LATER, NOTES, PERIOD, WHEN } from './vocabulary.js';

// Each reader here takes its words only if they are what it hoped for. Words that it leaves are
// unaccounted for, so the request is then not carried out.

export const AND = '#Comma and?, and';
/** An unquoted name with one of these probably runs on into a condition or another instruction. */
export const RUNS_ON = `and|#Comma|:|but|or|unless|until|whenever|before|by|within|with|without,
  per|url|only|instead|no|not|never|so|that|which|where|every|each|at|is|are|was|been,
  #Quoted|#Called|${INTO}|${WHEN}|${LATER}, #Number|a|an ${PERIOD}, ${EXCEPT}`;
/** What people ask and wait for that no upload link brings. */
const NOT_A_FILE = `approval|access|permission|help|go-ahead|sign-off|ok|email|e-mail|message,
  reply|answer|response|payment|chance|back|home|time|link|folder|review|comment|feedback|money,
  opinion|thought|input|decision|signal|meeting|call|confirmation|update|news|refund|completion,
  hour|day|week|weekend|month|#WeekDay`;
/** Other drives have these places. A new folder of that name is not what was asked for. */
const NOT_A_FOLDER = `trash|bin|root|drive|top-level|computer|laptop|phone|desktop|one|folders,
  here|different|another|other|right|somewhere|top|bottom|front|end, recycle bin, top level,
  my? google drive, dropbox|onedrive|icloud|sharepoint|slack|youtube|s3`;
const CUT_OFF = `${DETERMINER}|of|for|from|on|off|late|read-only|deleted|here|#Adverb`;
const ANY_FILE = `${DETERMINER}|any? more|new|first|next? file|upload|batch,
  something|anything else|new?`;
const NO_TITLE = `they|one|nothing|everything|none|all, ${NOTES} on|about, of|for|on #File,
  #Number files, #File from`;

/** A name to give to something. No lookup will catch a mistake, so it must swallow nothing else. */
export function newName(words: Phrase, unfit: Terms): string | undefined {
  if (words.is('#Quoted') || /^(?:To|In) \p{Lu}\p{Ll}+$/u.test(words.text)) return words.verbatim();
  const runsOn = words.has(
    `${RUNS_ON}, it|them|me|being, link for|to|of, #Infinitive the|my|#File`,
  );
  const isCutOff = words.slice(-1).is(CUT_OFF) && !words.slice(-1).is('#Capital');
  const isUnfit = words.isRead || words.words.length > 6 || words.is(unfit);
  return runsOn || isCutOff || isUnfit ? undefined : words.verbatim();
}

/** What is asked of someone. For mere "files" it has no title. */
export function wanted(words: Phrase): { title?: string } | undefined {
  if (words.only(ANY_FILE)) return {};
  if (words.starts('from|for|to|of|more|less|over, at least')) return undefined;
  words.lead('a copy of, the? upload|delivery|arrival|submission of');
  if (words.is(`${DETERMINER}? [${NOTES}|#Person|#Actor|client|team|agency]`)) return undefined;
  words.lead(DETERMINER);
  const head = words.slice();
  head.cut('for|of|on|from|to');
  if (words.has(NO_TITLE) || head.trail(NOT_A_FILE)) return undefined;
  const title = newName(words, NOT_A_FILE);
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
  const lead = words.lead('new? folder|directory #Called?');
  const noun = lead ?? (isPlain(words) && words.trail('folder|directory'));
  // With no "folder" and no capital, "the cloud" or "the news" is just a noun.
  if (article && !noun && !words.has('#Capital|#Quoted|inbox|archive')) return undefined;
  if (!noun && words.slice(-1).is(`drive|format|order|#WeekDay|#Address|pdf|${FORMAT}`)) return;
  if (words.has('folder|#File') || words.starts('for')) return undefined;
  const name = newName(words, NOT_A_FOLDER);
  return name ? { name } : undefined;
}
