import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { QuestionType } from '../questions/question.js';
import { AUXILIARY, PEOPLE, WH } from './direct-speech.js';

const COMMAND = `rank|order|sort|list|put|arrange|rate|score|pick|choose|select|tick|vote|describe|explain|suggest|name|tell,
  finish|complete|share|give|recommend`;
export const OR = 'or|vs|versus';
export const YES_OR_NO = `${AUXILIARY}, tell us whether`;
/** After any other word, "how" asks for a degree: "how noisy", "how satisfied". */
const NO_DEGREE = `how ${AUXILIARY}|might|you|they|we|i|it|the|our|your|to|many|much|often|long|far|old|soon|early|late|frequently|else|come|${PEOPLE}`;

/** The first that fits wins, so the more telling wordings come first. Each is how it starts, or what it has. */
const WORDINGS: [QuestionType, starts: Terms, has?: Terms][] = [
  [
    'ranking',
    'rank|order|sort|arrange',
    'you|your rank|ranking, #Comma rank, in your order of, what order, best|most #Word? to worst|least, in order [of|from], from least #Word? to most',
  ],
  [
    'multiple_choice',
    'pick|select|choose|tick|check|mark all|any|several|every|everything|whichever|each, tell|indicate us? all',
  ],
  [
    'scale',
    'rate|score, how much do you like|agree|enjoy|trust|care|value|love, to what extent, how strongly, what rating|score',
    'you rate, scale of|from, a star? rating, #Scale',
  ],
  ['free_text', '[be there, do you have] anything|any else|other|more|comment|suggestion|feedback'],
  [
    'single_choice',
    `which|pick|choose|select|vote, out? of, ${YES_OR_NO}`,
    'of these, of the following',
  ],
  [
    'free_text',
    `${WH}|describe|explain|suggest|recommend|name|share|list, tell us, finish|complete this|the sentence`,
  ],
];

/** The kind of question that English wording asks for, if it reads as a question at all. */
export function typeOfWording(wording: Phrase): QuestionType | undefined {
  const core = coreOf(wording);
  const type = WORDINGS.find(
    ([, starts, has]) => core.starts(starts) || (has && wording.has(has)),
  )?.[0];
  return type === 'free_text' && core.starts('[tell us]? how') && !core.has(NO_DEGREE)
    ? 'scale'
    : type;
}

/** The question without what sets its scene, as in "If you had $100, would you save it?" */
export function coreOf(wording: Phrase): Phrase {
  const comma = wording.indexOf(`#Comma ${AUXILIARY}|${WH}|rank|order|sort|rate`);
  return wording.starts(
    'if|when|as|in|on|for|from|overall|generally|honestly|thinking|#Preposition',
  )
    ? wording.slice(comma + 1)
    : wording;
}

export function isYesOrNo(wording: Phrase): boolean {
  const core = coreOf(wording).slice();
  core.trail('or not');
  return core.starts(YES_OR_NO) && !core.has(`${OR}|these|rather`);
}

/** Gives a wording its capital, and its question mark or full stop. */
export function punctuate(wording: Phrase): string {
  const { text } = wording;
  return text.charAt(0).toUpperCase() + text.slice(1) + (wording.starts(COMMAND) ? '.' : '?');
}
