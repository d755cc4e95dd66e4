import type { Phrase } from '../../shared/reading/phrase.js';
import type { Terms } from '../../shared/reading/terms.js';
import { hasOptions, type QuestionType } from '../questions/question.js';
import { AUXILIARY, OR, PEOPLE, PICK, RANK, WH } from './vocabulary.js';

const YES_OR_NO = `${AUXILIARY}, tell us whether`;
const IN_WORDS = 'describe|explain|suggest|recommend|name|share|list';
const ALL = 'all|any|several|every|everything|whichever|each|#Many';
const RANKS = `you|your|${PEOPLE}|#Crowd would? [rank|ranking|prioritise, order|sort these],
  how would? you|${PEOPLE}|#Crowd would? ${RANK}, what|which order, best to worst,
  in|into|your|their order of|from|by|#Comma, these|them [in|into order, from #Word to],
  most #Word? to least, first #Comma second, number these`;
const RATES = `[how do|would?, can|could] you|${PEOPLE}|#Crowd would? rate|grade,
  scale of|from, a star? rating, #Scale`;
const HOW_STRONGLY = `how [strongly, many stars, much do #Word #Word? #Word? matter,
  much do|would you like|agree|enjoy|trust|care|value|love|miss|worry]`;
/** After any other word, "how" asks for a degree: "how noisy", "how satisfied". */
const NO_DEGREE = `how [${AUXILIARY}|might|you|they|we|i|it|this|that|the|our|your|to|${PEOPLE},
  #Crowd|many|much|often|long|far|old|soon|early|late|frequently|else|come|about|tall|big]`;

/** How a wording of each type starts. The first that fits wins, so the more telling come first. */
const STARTS: [QuestionType, Terms][] = [
  ['ranking', RANK],
  ['multiple_choice', `${PICK}|tell us|me? ${ALL}, ${PICK} [the ones, those]`],
  ['scale', `rate|score, to what extent|degree, what rating|score, ${HOW_STRONGLY}`],
  ['free_text', '[be there, do you have] anything|any else|other|more|comment|suggestion|feedback'],
  ['single_choice', `#Preposition|at|in|on? which, pick|choose|select|vote|decide, ${YES_OR_NO}`],
  ['free_text', `${WH}|${IN_WORDS}, at|in|on|for what, tell us, write down? one, complete the`],
];

/** The kind of question that English wording asks for, if it reads as a question at all. */
export function typeOfWording(wording: Phrase): QuestionType | undefined {
  const core = coreOf(wording);
  // "Being late", "ratings of the menu" and "order a taxi" only begin like a question.
  if (/^(?:\w+ings?|'s|order (?:an?|me|some))\b/i.test(core.text)) return undefined;
  if (wording.has(RANKS)) return 'ranking';
  const [type] = STARTS.find(([, terms]) => core.starts(terms)) ?? [];
  if (type === 'ranking' || type === 'multiple_choice') return type;
  if (wording.has(RATES)) return 'scale';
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
  const [core] = coreOf(wording).around('or not');
  const [lead, alternative] = core.around(OR);
  const offers = alternative && !lead.has('ever|any|anyone|mind');
  return core.starts(YES_OR_NO) && !offers && !core.has('rather, [of, like|prefer] these');
}

/** "What is the difference between tea and coffee?" names two things, and offers neither. */
export function offersChoice(wording: Phrase): boolean {
  const isOpen = !hasOptions(typeOfWording(wording) ?? 'single_choice');
  const prefers = wording.has('prefer|rather|favourite|favorite|best|better|more|most|choose|pick');
  return isOpen ? prefers && !wording.has('how|why') : !isYesOrNo(wording);
}

/** The question as a sentence, after the sentences that set its scene. */
export function punctuate(wording: Phrase, scene: string[]): string {
  const asks = coreOf(wording).starts(`${AUXILIARY}, at|in|on|for|to? ${WH}`);
  const sentences = [...scene, `${wording.text}${asks || !typeOfWording(wording) ? '?' : '.'}`];
  return sentences.map((text) => text.replace(/^./, (first) => first.toUpperCase())).join('. ');
}
