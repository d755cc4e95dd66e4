import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import type { QuestionType } from '../questions/question.js';
import { around, AUXILIARY, OR, PEOPLE, PICK, RANK, WH } from './vocabulary.js';

export const YES_OR_NO = `${AUXILIARY}, tell us whether`;
const IN_WORDS = 'describe|explain|suggest|recommend|name|share|list';
/** After any other word, "how" asks for a degree: "how noisy", "how satisfied". */
const NO_DEGREE = `how [${AUXILIARY}|might|you|they|we|i|it|the|our|your|to|${PEOPLE}|#Crowd,
  many|much|often|long|far|old|soon|early|late|frequently|else|come|about|tall|big]`;

/** The first that fits wins, so the more telling wordings come first. */
const WORDINGS: { type: QuestionType; starts: Terms; has?: Terms }[] = [
  {
    type: 'ranking',
    starts: RANK,
    has: `you|your|${PEOPLE}|#Crowd would? [rank|ranking|prioritise|prioritize, order|sort these],
      how would? you|${PEOPLE}|#Crowd would? ${RANK}, what|which order, best to worst,
      in|into your? order [of|from|by|#Comma], these in|into order, most #Word? to least`,
  },
  {
    type: 'multiple_choice',
    starts: `${PICK}|tell us|me? all|any|several|every|everything|whichever|each|#Many,
      ${PICK} [the ones, those]`,
  },
  {
    type: 'scale',
    starts: `rate|score, to what extent|degree, how strongly, what rating|score, how many stars,
      how much do|would you like|agree|enjoy|trust|care|value|love|miss|worry`,
    has: `you|${PEOPLE}|#Crowd would? rate, scale of|from, a star? rating, #Scale`,
  },
  {
    type: 'free_text',
    starts: '[be there, do you have] anything|any else|other|more|comment|suggestion|feedback',
  },
  {
    type: 'single_choice',
    starts: `#Preposition|at|in|on? which, pick|choose|select|vote, ${YES_OR_NO}`,
  },
  {
    type: 'free_text',
    starts: `${WH}|${IN_WORDS}, at|in|on|for what, tell us,
      write|leave a|one #Word? review|sentence|word|comment,
      finish|complete this|the sentence, give us? a|one|your reason|example|opinion|thought|feedback|tip|idea`,
  },
];

/** The kind of question that English wording asks for, if it reads as a question at all. */
export function typeOfWording(wording: Phrase): QuestionType | undefined {
  const core = coreOf(wording);
  // "Being late" and "ratings of the menu" only begin with a form of a question's verb.
  if (/^(?:\w+ings?|'s)$/.test(core.words[0]?.key ?? '') || core.starts('order a|an|me|some'))
    return undefined;
  const { type } =
    WORDINGS.find(({ starts, has }) => core.starts(starts) || (has && wording.has(has))) ?? {};
  if (type !== 'free_text') return type;
  if (core.has('of these, of the following')) return 'single_choice';
  return core.starts('[tell us]? how') && !core.has(NO_DEGREE) ? 'scale' : type;
}

/** The question without what sets its scene, as in "If you had $100, would you save it?" */
export function coreOf(wording: Phrase): Phrase {
  const scene = `if|when|as|in|on|at|for|from|after|before|since|overall|generally|honestly|given,
    thinking|looking|compared|assuming|imagine|#Preposition|#Adverb|#Scale, out of #Scale`;
  const comma = wording.indexOf(`#Comma ${AUXILIARY}|${WH}|${RANK}|rate|${IN_WORDS}|${PICK}|tell`);
  const hasScene = wording.starts(scene) && !wording.starts(`when ${AUXILIARY}, whether`);
  return hasScene ? wording.slice(comma + 1) : wording;
}

/** "Have you ever been to Spain or Italy?" offers no choice between them. */
export function isYesOrNo(wording: Phrase): boolean {
  const [core] = around(coreOf(wording), 'or not');
  const [lead, alternative] = around(core, OR);
  const offers = alternative && !lead.has('ever|any');
  return core.starts(YES_OR_NO) && !offers && !core.has('rather, [of, like|prefer] these');
}

/** The question as a sentence, with what goes on from it: "why", or the words after a colon. */
export function punctuate(wording: Phrase, sequel?: Phrase): string {
  const core = coreOf(wording);
  const asks = core.starts(`${AUXILIARY}, at|in|on|for|to? ${WH}`) || !typeOfWording(wording);
  const text = wording.text.charAt(0).toUpperCase() + wording.text.slice(1);
  const more = sequel ? `${sequel.is('why') ? ', and' : ':'} ${sequel.text}` : '';
  return `${text}${more}${asks ? '?' : '.'}`;
}
