import { Phrase } from '../../shared/reading/phrase.js';
import { inWording } from '../../shared/reading/understand.js';
import type { Gap } from './command.js';
import { SLOTS } from './slots.js';
import { MAKE, RESIZE } from './vocabulary.js';
import { IMAGES, UPLOAD_LINK } from './wordings.js';

const SHRINK = `${RESIZE} ${IMAGES} down?, make {target}+ smaller, change the size of {target}+`;
/** Each question, the word that leads to its answer, and the wordings that stop short of it. */
const UNFINISHED = [
  ['What should the folder be called?', 'called', `${MAKE}? a|an|another? new? folder`],
  ['Into which folder?', 'to', 'move|relocate|transfer {file}+'],
  ['What should they send?', 'to send', `${MAKE}? a|an? ${UPLOAD_LINK} for {someone}`],
  ['Which format: JPEG, PNG, WebP or AVIF?', 'to', `[convert, change the format of] ${IMAGES}`],
  ['To what size? Say, for example, "800 wide" or "800 by 600".', 'to', SHRINK],
] as const;
/** Words that stand where the answer belongs, and say nothing. */
const SOMEHOW = 'to|into another|a different? format|size, somewhere else?';
/** Each question, the words that lead to its answer, and those that stand in its place. */
const VAGUE = [
  ['Which folder?', 'the folder', 'a|another new|different? folder'],
  ['Which file?', '', 'a|an|some file|image|photo|picture|video|document, something'],
] as const;

/** The one thing that a clause lacks, if it could be read with that thing named. */
export function gapIn(clause: Phrase, read: (words: Phrase) => unknown): Gap | undefined {
  const words = clause.slice().trim('', SOMEHOW);
  for (const [missing, lead, terms] of UNFINISHED) {
    const fits = inWording(words, terms, SLOTS) && !words.has('to|into #Word');
    if (fits) return { missing, before: `${words.text} ${lead}` };
  }
  for (const [missing, lead, terms] of VAGUE) {
    const [start, rest] = clause.around(terms);
    const isRead = rest && read(Phrase.of(start, new Phrase(` ${lead} "name"`), rest));
    if (isRead) return { missing, before: `${start.text} ${lead}`, after: rest.text };
  }
  return undefined;
}
