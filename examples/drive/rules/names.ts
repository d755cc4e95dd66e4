import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { FolderPhrase } from './command.js';
import { DETERMINER, INTO, LIMIT, NOTES, WHEN } from './vocabulary.js';

// Each reader takes its words only if they are what it hoped for. Any that it leaves are
// unaccounted for, so the request is then not carried out.

/** An unquoted name with one of these probably runs on into a condition or another instruction. */
export const RUNS_ON = `and|#Comma|:|or|by|with|per|url|so|that|which|where|every|each|at|is|are,
  was|been|being|should|like|as|etc|what|it|them|#Quoted|#Called|${INTO}|${WHEN}, ${LIMIT},
  link for|to|of, #Infinitive the|my|#File, list|show files|folders|links`;
/** With its capital, the small word in "To Do" or "My Photos" is part of the name. */
const TITLED = /^(?:To|In|My|Our|The|A) \p{Lu}\p{Ll}+$/u;
/** In lower case these come after a name, as does the end of "Legal for safekeeping". */
const AFTERWORD = / (?:since|till|through|over|via|thanks|ok|okay|yeah|would|[-(] ?[a-z]+)\b/;
const TRAILS_OFF = /^\p{Lu}.* (?:for|from|on) \p{Ll}\S*$/u;
const CUT_OFF = `${DETERMINER}|of|for|from|on|off|me|next|first|read-only|deleted|here|#Adverb`;
const ANY_FILE = `${DETERMINER}|any? more|new|next? file|upload, something|anything else|new?`;
const NO_TITLE = 'from|for|to|of|more|less|over|up|all|they|one|nothing|everything, #Number files';
/** What people ask and wait for that no upload link brings. */
const NOT_A_FILE = `approval|access|password|permission|help|go-ahead|sign-off|ok|email|reply,
  message|answer|response|payment|chance|back|home|time|link|folder|review|comment|feedback|money,
  opinion|thought|input|decision|signal|meeting|call|confirmation|update|news|refund|hour,
  day|week|weekend|number|deposit|light|deadline|instruction|extension|vote|#WeekDay`;
/** Other drives have these places. A new folder of that name is not what was asked for. */
export const ELSEWHERE = `trash|bin|root|drive|computer|laptop|phone|desktop|dropbox|onedrive|s3,
  disk|icloud|sharepoint|slack|youtube|jpg|jpeg|png|webp|avif|pdf|#WeekDay, #Word drive|bin`;
const NOT_A_FOLDER = `${ELSEWHERE}, one|folders|here|another|different|other|new|somewhere|top,
  right|correct|proper|usual|relevant|appropriate|landscape|portrait|order|format|#Address`;

/** A name to give to something. No lookup will catch a mistake, so it must swallow nothing else. */
export function newName(words: Phrase, unfit: Terms): string | undefined {
  if (words.is('#Quoted') || TITLED.test(words.text)) return words.verbatim();
  const isCutOff = (words.ends(CUT_OFF) && !words.ends('#Capital')) || AFTERWORD.test(words.text);
  const isUnfit = words.isRead || words.length > 6 || words.is(unfit) || words.has(RUNS_ON);
  return isUnfit || isCutOff ? undefined : words.verbatim();
}

/** What is asked of someone. For mere "files" it has no title. */
export function wanted(words: Phrase): { title?: string } | undefined {
  if (words.only(ANY_FILE)) return {};
  words.lead('a copy of, the? upload|delivery|arrival|submission of');
  words.lead(DETERMINER);
  if (words.starts(NO_TITLE) || words.is(`${NOTES}|#Person|#Actor|client|team|agency`)) return;
  if (words.has(`${NOTES} on|about, of|for|on #File, #File from`)) return undefined;
  const [head] = words.around('for|of|on|from');
  const title = !head.ends(NOT_A_FILE) && newName(words, NOT_A_FILE);
  return title ? { title } : undefined;
}

export function folderIn(words: Phrase): FolderPhrase | undefined {
  if (words.only('it|there, the|this|that same|new? folder')) return {};
  if (TITLED.test(words.text) && words.starts('my|our')) return { name: words.verbatim() };
  const article = words.lead('the|my|our|a whole|entire? [of the]?');
  const noun = words.lead('new? folder|directory #Called?') ?? words.trail('folder|directory');
  // With no "folder" and no capital, "the cloud" or "the news" is just a noun.
  if (article && !noun && !words.has('#Capital|#Quoted|inbox|archive')) return undefined;
  if (words.has(`folder|#File|its|from|${DETERMINER}`) || words.starts('for')) return;
  const trailsOff = !words.is('#Quoted') && TRAILS_OFF.test(words.text);
  const unfitName = noun ? '' : ELSEWHERE;
  const name = newName(words, words.is('#Capital') ? unfitName : NOT_A_FOLDER);
  return name && !trailsOff ? { name } : undefined;
}
