import { Refusal, type Fields } from 'errand-a2a';
import { maskContactDetails } from '../questions/contact-details.js';
import { choicesOf, type Question } from '../questions/question.js';
import type { Ballot } from './answer.entity.js';

export const LONGEST_COMMENT = 500;

/** The value of the box "None of these". */
export const NONE = 'none';

/** An answer as it is stored, and what its writer is told if some of it was masked. */
export type ReadBallot = Ballot & { readonly notice?: string };

/** Reads a posted answer form, or throws a `Refusal` that tells the person what to change. */
export function readBallot(question: Question, fields: Fields): ReadBallot {
  // A browser counts a line break as one character, and posts it as two.
  const comment = fields.text('comment').replaceAll('\r\n', '\n');
  if (comment.length > LONGEST_COMMENT) {
    throw incomplete(`Please keep to ${LONGEST_COMMENT} characters.`);
  }
  if (question.type === 'free_text' && !comment) {
    throw incomplete('Please write an answer.');
  }
  const picks = readPicks(question, fields);
  const { text, notice } = maskContactDetails(comment);
  return { picks, comment: text || null, notice };
}

function readPicks(question: Question, fields: Fields): number[] {
  const choices = [...choicesOf(question).keys()];
  if (question.type === 'ranking') return readRanking(choices, fields);

  const posted = fields.all('pick');
  const picks = choices.filter((index) => posted.includes(String(index)));
  if (question.type === 'multiple_choice') {
    if (posted.includes(NONE) ? picks.length > 0 : picks.length === 0) {
      throw incomplete('Please pick one or more, or else “None of these”.');
    }
  } else if (choices.length > 0 && picks.length !== 1) {
    throw incomplete('Please pick one.');
  }
  return picks;
}

function readRanking(choices: number[], fields: Fields): number[] {
  const places = choices.map((index) => Number(fields.text(`place-${index}`)));
  const bestFirst = choices.map((above) => places.indexOf(above + 1));
  if (bestFirst.includes(-1)) throw incomplete('Please give each option a place of its own.');
  return bestFirst;
}

function incomplete(advice: string): Refusal {
  return new Refusal('ANSWER_INCOMPLETE', advice, { httpStatus: 422 });
}
