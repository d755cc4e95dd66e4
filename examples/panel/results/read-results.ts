import { IsNull, Not, type EntityManager } from 'typeorm';
import { StoredAnswer } from '../answers/answer.entity.js';
import type { Question } from '../questions/question.js';
import { REASONS_A_PAGE, type Reasons, type Results } from '../questions/results.js';
import { summarize } from './summarize.js';
import { tally } from './tally.js';

/** Works out the results from the stored answers. A question that never went live has none. */
export async function readResults(
  manager: EntityManager,
  questionId: string,
  question: Question,
): Promise<Results> {
  const select = { questionId: true, respondent: true, picks: true };
  const answers = await manager.find(StoredAnswer, { select, where: { questionId } });
  const people = answers.map(({ picks }) => picks);
  const figures = { questionId, ...tally(question, people) };
  const written = await readReasons(manager, figures);
  return { ...figures, ...written, summary: summarize(question, figures) };
}

/** One page of what people wrote, in an order that is random but the same each time. */
export async function readReasons(
  manager: EntityManager,
  { questionId, type, options }: Pick<Results, 'questionId' | 'type' | 'options'>,
  page: number = 1,
): Promise<Reasons> {
  const [answers, reasonCount] = await manager.findAndCount(StoredAnswer, {
    where: { questionId, comment: Not(IsNull()) },
    order: { respondent: 'ASC' },
    skip: (page - 1) * REASONS_A_PAGE,
    take: REASONS_A_PAGE,
  });
  // A whole ranking or set of picks can be as telling as a name, so a reason shows one at most.
  const reasons = answers.map(({ comment, picks: [first] }) => {
    const shown = first !== undefined && type !== 'multiple_choice';
    return { text: comment!, choice: shown ? options[first]!.label : undefined };
  });
  return { reasons, reasonCount };
}
