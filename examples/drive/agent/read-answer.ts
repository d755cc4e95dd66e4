import { PLEASE, THANKS } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { candidateLine, type Candidate, type Doubt } from '../store/doubt.js';
import { keyOf, wordsOf } from '../store/names.js';

const LONGEST_ANSWER = 1000;
const YES = /^(?:y|yes|yeah|yep|ok|okay|sure|correct|right|go ahead|do it|that one|that's it)$/;
const NO = /^(?:n|no|nope|(?:none|neither)(?: of (?:them|these|those))?|cancel|stop|never ?mind)$/;
const ALL = /^(?:all|both)(?: of (?:them|these|those))?$/;
const PLACE = /^(?:the |number |option |#)?(\w+)(?: one)?$/;
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const FILLERS = ['the', 'one', 'i', 'mean', 'meant', 'yes'];

export function questionAbout({ problem, candidates, several }: Doubt): string {
  const lines = candidates.map((candidate, index) => `${index + 1}. ${candidateLine(candidate)}`);
  const how =
    candidates.length === 1
      ? 'Do you mean this? Answer "yes", "no" or another name.'
      : `Which do you mean? Answer with a number or a name, ${several ? '"all" ' : ''}or "none".`;
  return [`${problem} ${how}`, ...lines].join('\n');
}

/** The answer without its courtesies and quotation marks. */
export function bare(answer: string): string {
  return keyOf(plain(answer).verbatim());
}

/** The words of an answer that say something. */
export function plain(answer: string): Phrase {
  const words = new Phrase(answer.slice(0, LONGEST_ANSWER));
  return words.trim(`${PLEASE} #Comma?`, `.|!|#Comma|${PLEASE}, ${THANKS}`);
}

export function isNo(answer: string): boolean {
  return NO.test(bare(answer));
}

/** The candidates that the answer picks for certain, which is none for "no". */
export function picked(answer: string, { candidates, several }: Doubt): Candidate[] | undefined {
  const words = bare(answer);
  const named = candidates.filter(({ name, ids }) => keyOf(name) === words || ids.includes(words));
  const [, place = ''] = PLACE.exec(words) ?? [];
  const numbered = candidates[/^\d+$/.test(place) ? Number(place) - 1 : ORDINALS.indexOf(place)];
  if (numbered) return [numbered];
  if (NO.test(words)) return [];
  if (named.length === 1) return named;
  const all = candidates.length === 1 ? YES.test(words) : several && ALL.test(words);
  return all ? [...candidates] : undefined;
}

/** The one candidate that words such as "v2" or "the folder" tell from the others. */
export function described(answer: string, { candidates }: Doubt): Candidate | undefined {
  const words = wordsOf(bare(answer)).filter((word) => !FILLERS.includes(word));
  // A number that is not on the list must not be taken for part of a size or a date.
  const wordsFor = ({ name, detail }: Candidate): string[] => [
    ...wordsOf(name),
    ...wordsOf(detail).filter((word) => /^\p{L}{4}/u.test(word)),
  ];
  const fitting = candidates.filter((each) => words.every((word) => wordsFor(each).includes(word)));
  return candidates.length > 1 && fitting.length === 1 ? fitting[0] : undefined;
}
