import { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { inWording } from '../../shared/reading/understand.js';
import { wordsIn } from '../../shared/reading/words.js';
import type { Gap, Meaning } from './command.js';
import { SLOTS } from './slots.js';
import { INTO, MAKE, RESIZE } from './vocabulary.js';
import { IMAGES, UPLOAD_LINK } from './wordings.js';

const WHAT_SIZE = 'To what size? Say, for example, "800 wide" or "800 by 600".';

/** Wordings that stop short, each with its question. The answer goes on the end, after "to". */
const UNFINISHED: Record<string, Terms> = {
  'Into which folder?': 'move|relocate|transfer {target}+ over?',
  'Which format: JPEG, PNG, WebP or AVIF?': `convert ${IMAGES}, change the format of {target}+`,
  'What should they send?': `${MAKE}? a|an? ${UPLOAD_LINK} for {recipient}`,
  [WHAT_SIZE]: `${RESIZE} ${IMAGES} down?, make {target}+ smaller, change the size of {target}+,
    ${MAKE} a smaller|resized copy|version of {target}+`,
};
/** Words that stand where the answer belongs, and say nothing. */
const SOMEHOW = `[to|into|in another|a different|other? format|size], somewhere else?, elsewhere,
  a bit|little, for me`;
/** Words that stand for a name, with what goes before the answer in their place. */
const VAGUE = [
  ['a|another new|different? folder', 'the folder', 'Which folder?'],
  ['a|an|some file|image|photo|picture|video|document, something', '', 'Which file?'],
] as const;

/** The one thing that a clause lacks, if `read` could read it with that thing named. */
export function gapIn(
  clause: Phrase,
  read: (words: Phrase) => Meaning[] | undefined,
): Gap | undefined {
  const words = clause.slice().trim('', SOMEHOW);
  const unfinished = Object.entries(UNFINISHED).find(([, terms]) => inWording(words, terms, SLOTS));
  if (unfinished && !words.has(INTO))
    return {
      question: unfinished[0],
      before: `${words.text} to${words.has(UPLOAD_LINK) ? ' send' : ''}`,
      after: '',
    };
  if (words.is(`${MAKE}? a|an|another? new? folder`)) {
    const question = 'What should the folder be called?';
    return { question, before: 'make a folder called', after: '' };
  }
  for (const [terms, lead, question] of VAGUE) {
    const start = clause.slice();
    const rest = start.cut(terms);
    const named = rest && [...start.words, ...wordsIn(` ${lead} "name"`), ...rest.words];
    if (named && (read(new Phrase(named)) ?? gapIn(new Phrase(named), read))) {
      return { question, before: `${start.text} ${lead}`, after: rest.text };
    }
  }
  return undefined;
}
