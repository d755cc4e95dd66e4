import { Phrase } from '../../shared/reading/phrase.js';
import { inWording } from '../../shared/reading/understand.js';
import { wordsIn } from '../../shared/reading/words.js';
import type { Gap } from './command.js';
import { SLOTS } from './slots.js';
import { INTO, MAKE, RESIZE } from './vocabulary.js';
import { IMAGES, UPLOAD_LINK } from './wordings.js';

/** For each question, the words that lead to its answer, and the wordings that stop short of it. */
const UNFINISHED = {
  'What should the folder be called?': ['called', `${MAKE}? a|an|another? new? folder`],
  'Into which folder?': ['to', 'move|relocate|transfer {target}+ over?'],
  'What should they send?': ['to send', `${MAKE}? a|an? ${UPLOAD_LINK} for {someone}`],
  'Which format: JPEG, PNG, WebP or AVIF?': ['to', `[convert, change the format of] ${IMAGES}`],
  'To what size? Say, for example, "800 wide" or "800 by 600".': [
    'to',
    `${RESIZE} ${IMAGES} down?, make {target}+ smaller, change the size of {target}+,
      ${MAKE} a smaller|resized copy|version of {target}+`,
  ],
} as const;
/** Words that stand where the answer belongs, and say nothing. */
const SOMEHOW = `to|into|in another|a different|other? format|size, somewhere else?, elsewhere,
  a bit|little, for me`;
/** Words that stand for a name, with what goes before the answer in their place. */
const VAGUE = [
  ['a|another new|different? folder', 'the folder', 'Which folder?'],
  ['a|an|some file|image|photo|picture|video|document, something', '', 'Which file?'],
] as const;

/** The one thing that a clause lacks, if it could be read with that thing named. */
export function gapIn(clause: Phrase, read: (words: Phrase) => unknown): Gap | undefined {
  const gap = atEnd(clause);
  if (gap) return gap;
  for (const [terms, lead, question] of VAGUE) {
    const start = clause.slice();
    const rest = start.cut(terms);
    if (!rest) continue;
    const named = new Phrase([...start.words, ...wordsIn(` ${lead} "name"`), ...rest.words]);
    const before = `${start.text} ${lead}`;
    if (read(named) ?? atEnd(named)) return { question, before, after: rest.text };
  }
  return undefined;
}

function atEnd(clause: Phrase): Gap | undefined {
  const words = clause.slice().trim('', SOMEHOW);
  // With a place named, what was not understood is that place.
  if (words.slice(2).has(`${INTO} #Word`) && words.starts('move|relocate|transfer')) return;
  for (const [question, [lead, terms]] of Object.entries(UNFINISHED)) {
    const before = `${words.text} ${lead}`;
    if (inWording(words, terms, SLOTS)) return { question, before, after: '' };
  }
  return undefined;
}
