import { z } from 'zod';
import { comparable, hasOptions, MOST_PEOPLE, QUESTION_TYPES } from '../questions/question.js';

const text = z.string().max(2048);

const option = z.strictObject({ label: text, imageUrl: text.optional() });
const plainOption = text.transform((label): z.output<typeof option> => ({ label }));

/** A question that may be unfinished or slightly wrong. */
export const draftSchema = z.object({
  type: z.enum(QUESTION_TYPES).optional(),
  text: text.optional(),
  language: text.optional(),
  options: z.array(option.or(plainOption)).max(50).optional(),
  scale: z.strictObject({ low: text, high: text }).optional(),
  n: z.number().optional(),
  closesInMinutes: z.number().optional(),
});

/** See {@link draftSchema}. */
export type Draft = z.output<typeof draftSchema>;

/** Mends what has only one sensible mend, with a sentence for each. The rest is the caller's. */
export function mend(given: Draft, typeIfNone: Draft['type']): { draft: Draft; fixes: string[] } {
  const { type = typeIfNone ?? 'single_choice', options = [], scale, n } = given;
  const draft: Draft = { ...given, type };
  const fixes = given.type ? [] : [`Set the type to ${type}.`];

  const keys = options.map(({ label, imageUrl }) => JSON.stringify([comparable(label), imageUrl]));
  const distinct = options.filter(
    ({ label }, index) => comparable(label) && keys.indexOf(keys[index]!) === index,
  );
  if (options.length === 0) {
    delete draft.options;
  } else if (!hasOptions(type)) {
    delete draft.options;
    fixes.push(`Removed the options, which a ${type} question does not take.`);
  } else if (distinct.length < options.length) {
    draft.options = distinct;
    fixes.push('Removed options that were blank or repeated.');
  }
  if (scale && type !== 'scale') {
    delete draft.scale;
    fixes.push(`Removed the scale, which a ${type} question does not have.`);
  }
  if (n !== undefined && n > MOST_PEOPLE) {
    draft.n = MOST_PEOPLE;
    fixes.push(`Lowered n to ${MOST_PEOPLE}, the most that one question can ask.`);
  }
  return { draft, fixes };
}
