import { choicesOf, endsOf, type Question } from '../questions/question.js';
import type { Results } from '../questions/results.js';
import { findLead, type Scores } from './find-lead.js';

/** The results, apart from what people wrote and the summary. */
export type Tally = Omit<Results, 'questionId' | 'reasons' | 'reasonCount' | 'summary'>;

type Picks = readonly number[];

/** A figure that this type of question does not have is undefined, and so is not stored. */
export function tally(question: Question, people: readonly Picks[]): Tally {
  const { type, text, n } = question;
  const labels = choicesOf(question);
  const ranked = type === 'ranking';
  const answered = people.length;

  const options = labels.map((label, index) => {
    const chose = (picks: Picks): boolean => (ranked ? picks[0] === index : picks.includes(index));
    const count = people.filter(chose).length;
    const ranks = ranked ? people.map((picks) => picks.indexOf(index) + 1) : [];
    return { label, count, share: rounded(count / Math.max(answered, 1)), meanRank: meanOf(ranks) };
  });
  const scoresOf = (picks: Picks): Scores =>
    labels.map((_, index) =>
      ranked ? labels.length - picks.indexOf(index) : Number(picks.includes(index)),
    );
  const withoutPicks = people.filter((picks) => picks.length === 0);
  const ratings = type === 'scale' ? people.map((picks) => picks[0]! + 1) : [];
  ratings.sort((a, b) => a - b);
  const middle = (ratings.length - 1) / 2;
  return {
    type,
    text,
    n,
    scale: type === 'scale' ? endsOf(question) : undefined,
    answered,
    options,
    noneOfThese: type === 'multiple_choice' ? withoutPicks.length : undefined,
    mean: meanOf(ratings),
    median: meanOf(ratings.slice(Math.floor(middle), Math.ceil(middle) + 1)),
    ...findLead(labels, people.map(scoresOf)),
  };
}

function meanOf(values: readonly number[]): number | undefined {
  if (values.length === 0) return undefined;
  return rounded(values.reduce((sum, value) => sum + value, 0) / values.length);
}

function rounded(value: number): number {
  return Number(value.toFixed(4));
}
