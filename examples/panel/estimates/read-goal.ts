import { Phrase } from '../../shared/reading/phrase.js';
import { asBackground } from '../../shared/reading/understand.js';
import { hasOptions, MOST_PEOPLE, type QuestionType } from '../questions/question.js';
import { isForTheAgent, isNoOption, isUnaskable, mayAnswer } from './doubts.js';
import type { Draft } from './draft.js';
import { kindsIn, type Kind } from './frame.js';
import { partsOf, type Parts } from './goal-parts.js';
import { itemsOf, OFFERING, OPTIONS, optionsBeside, optionsWithin } from './options.js';
import { OR, PEOPLE, wordsOf } from './vocabulary.js';
import { isYesOrNo, punctuate, typeOfWording } from './wording.js';

/** A goal's draft as far as it was understood, what that assumes, and the part that was not. */
export type Goal = { draft?: Draft; assumption?: string; unread?: string };

/** What people are asked if a goal gives only the kind of answer and the options. */
const PLAIN: Partial<Record<Kind, string>> = {
  ranking: 'rank these',
  single_choice: 'pick one',
  multiple_choice: 'pick all that apply',
};

/** Reads an English goal: one question, perhaps its options, and how many people to ask. */
export function readGoal(goal: string): Goal {
  const parts = partsOf(goal);
  const frame = Phrase.of(...parts.frame);
  const [kind, otherKind] = kindsIn(frame);
  const question = parts.question[0] ?? takeImplied(parts, kind);
  const isListed = parts.list.length + parts.line.length > 0;
  const isForPeople =
    isListed || !!kind || frame.has(`#Crowd|${PEOPLE}|ask|poll|survey|find|know|a/b`);
  if (!question || (!isForPeople && isForTheAgent(goal, question))) return { unread: goal };

  const items = isListed ? optionsListed(parts, question, goal) : optionsWithin(question);
  const type = typeOf(question, kind, items);
  const isYesNo = type === 'single_choice' && !isListed && isYesOrNo(question);
  const labels = isYesNo || kind === 'yes_no' ? ['Yes', 'No'] : items.map(labelOf);
  const [n, otherSize] = new Set(frame.values('#Crowd'));
  const [closesInMinutes, otherDeadline] = frame.values('#Deadline');
  const [low, high] = Phrase.of(question, frame).values<string[]>('#Scale').flat();
  const scale = low && high ? { low, high } : undefined;
  const { text, assumptions } = worded(question, parts);
  if (isYesNo && !kind)
    assumptions.push('Read it as a yes-or-no question, and added those two options.');

  const isTwice = !!(otherKind ?? otherSize ?? otherDeadline);
  const takesItems = hasOptions(type) && kind !== 'yes_no';
  const fitsItems = items.length > 0 ? takesItems && !items.some(isNoOption) : !isListed;
  const isSound = fitsItems && fitsSequel(question, parts, type) && !isUnaskable(question, type);
  const isRead = isSound && !isTwice && (n ?? 0) <= MOST_PEOPLE;
  return {
    draft: { type, text, options: labels.map((label) => ({ label })), n, scale, closesInMinutes },
    assumption: assumptions.join(' '),
    unread: parts.unread[0]?.text ?? (isRead ? undefined : goal),
  };
}

function labelOf(item: Phrase): string {
  return item.slice().verbatim();
}

/** "Tea or coffee?" is its own question, and a statement on a scale asks whether people agree. */
function takeImplied({ list, line, remark }: Parts, kind?: Kind): Phrase | undefined {
  if (kind === 'scale' && remark[0]) return wordsOf(`how much do you agree: ${remark.pop()!.text}`);
  if (kind && PLAIN[kind] && (list[0] ?? line[0])) return wordsOf(PLAIN[kind]);
  if (list[0]?.starts(OFFERING)) return wordsOf('which do you prefer');
  return list.length === 1 && list[0]!.has(OR) ? list.pop() : undefined;
}

/** The options beside the question, or none if its words may be something else. */
function optionsListed({ list, line, frame }: Parts, question: Phrase, goal: string): Phrase[] {
  const [only, another] = [...list, ...line];
  const items = another ? line : optionsBeside(only!);
  // A line that has no bullet, or that is a list itself, is unlike the others.
  const bullets = goal.match(/^ *(?:[-*•☐]|\[ ?\]|\w\.) |\b\w\) /gm)?.length ?? line.length;
  const areAlike = bullets === line.length && line.every((each) => itemsOf(each).length < 3);
  const isMixed = another && (list.length > 0 || !areAlike);
  const isNamed = !!another || Phrase.of(...frame).has(`${OPTIONS}, #Many|multiple|several`);
  const isAnnounced = only!.starts(OFFERING) || goal.includes(`: ${only!.text}`);
  const isAnswer = isNamed || mayAnswer(question, only!, isAnnounced);
  return isAnswer && !isMixed && !/(?:\.\.\.|…)$/.test(goal) ? items : [];
}

/** "What sounds best: A or B?" is a choice, although it opens like a free-text question. */
function typeOf(question: Phrase, kind: Kind | undefined, items: Phrase[]): QuestionType {
  if (kind) return kind === 'yes_no' ? 'single_choice' : kind;
  const type = typeOfWording(question) ?? 'single_choice';
  const isRating = type === 'scale' && question.has('rate|score|scale|#Scale');
  return !hasOptions(type) && !isRating && items.length > 0 ? 'single_choice' : type;
}

function fitsSequel(
  question: Phrase,
  { sequel: [sequel, another] }: Parts,
  type: QuestionType,
): boolean {
  if (!sequel || another) return !another;
  return sequel.is('why') ? type === 'free_text' : question.has('this|agree|sentence|statement');
}

/** People cannot say whether they would miss "it" unless they are told what that is. */
function worded(
  question: Phrase,
  { remark, sequel }: Parts,
): { text: string; assumptions: string[] } {
  const background = remark.map(({ text }) => text);
  const leansOnThem = question.has('it|this|that|them|one|agree') || !typeOfWording(question);
  const sentences = [...(leansOnThem ? background.splice(0) : []), punctuate(question, sequel[0])];
  const text = sentences.map((each) => each.replace(/^./, (first) => first.toUpperCase()));
  return { text: text.join('. '), assumptions: asBackground(background) };
}
