import { invalidParams, PublicError, Refusal, type SkillRequest } from 'errand-a2a';
import { notUnderstood } from '../../shared/reading/understand.js';
import type { Planner } from '../../shared/planning/planner.js';
import { tool } from '../../shared/planning/tool.js';
import { comparable } from '../questions/question.js';
import { draftSchema, type Draft } from './draft.js';
import { readGoal } from './read-goal.js';

const LONGEST_GOAL = 2000;

const INSTRUCTIONS = `Turn the user's goal into one neutral survey question, by calling
draft_question once. Use only options that the user wrote, word for word, or Yes and No. If they
name none, leave the options out. A scale runs from 1 to 5. The audience cannot be chosen. Do not
mention a price.`;

const LIMITS =
  'A goal has one question and one number of people. A scale runs from 1 to 5, and whoever has ' +
  'the link may answer.';

const ABILITIES = [
  'draft a choice: "Which name sounds like a bakery: Crumb & Co or Steelworks?"',
  'draft a multiple choice: "Which do you drink? Select all that apply: tea, coffee, cocoa"',
  'draft a scale of 1 to 5: "Ask 100 people how likely they are to come back"',
  'draft a ranking: "Rank these by taste: rye, spelt, wheat"',
  'draft a free-text question: "What would you change about our menu?"',
  'put a question about polls or credits to people, if it begins with "Ask people:"',
  'check and price a question that you send as the data part {"question": {…}}',
  'give the count and results of a question with GetTask, and close it with CancelTask',
];

/** What came of a request: a draft if it was understood, and whatever there is to say of it. */
export interface Understanding {
  draft?: Draft;
  remark?: string;
  /** Why there is no draft, or the part of the goal that the draft leaves out. */
  problem?: string;
}

type Desk = Understanding & { readonly goal: string };

const draftQuestion = tool({
  name: 'draft_question',
  description: 'Drafts the question, without asking anyone. n is the number of people to ask.',
  input: draftSchema,
  run(draft: Draft, desk: Desk) {
    if (desk.draft) {
      throw new Refusal('ONE_QUESTION', 'One question is drafted. Others need their own message.');
    }
    const known = comparable(`${desk.goal} yes no`).toLowerCase();
    const invented = draft.options
      ?.flatMap(({ label, imageUrl }) => [label, imageUrl ?? ''])
      .find((words) => !known.includes(comparable(words).toLowerCase()));
    if (invented !== undefined) {
      throw new Refusal('INVENTED_OPTION', `The user did not write "${invented}". Leave it out.`);
    }
    desk.draft = draft;
    return 'Drafted.';
  },
});

/** Drafts a question from a goal, with the operator's model or else by rule. */
export async function draftGoal(planner: Planner, request: SkillRequest): Promise<Understanding> {
  const desk: Desk = { goal: request.text.trim() };
  if (!desk.goal || desk.goal.length > LONGEST_GOAL) {
    const description = `Send a question, a template, or a goal of 1 to ${LONGEST_GOAL} characters.`;
    throw invalidParams({ field: 'message.parts', description });
  }
  try {
    const remark = await planner.run(request, {
      instructions: INSTRUCTIONS,
      tools: [draftQuestion],
      context: desk,
      byRules: () => draftByRules(desk),
    });
    return desk.draft ? { ...desk, remark } : { problem: remark };
  } catch (cause) {
    if (cause instanceof PublicError) throw cause;
    const advice = 'The model did not answer. Try again, or send the question as a data part.';
    throw new Refusal('MODEL_UNAVAILABLE', advice, { httpStatus: 503, cause });
  }
}

function draftByRules(desk: Desk): string {
  const { draft, assumption = '', unread = '' } = readGoal(desk.goal);
  if (!draft) return notUnderstood([unread], ABILITIES);
  desk.draft = draft;
  desk.problem = unread && `I did not understand all of "${unread}". ${LIMITS}`;
  return assumption;
}
