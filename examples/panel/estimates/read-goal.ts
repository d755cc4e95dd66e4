import { Phrase } from '../../shared/reading/phrase.js';
import { asBackground } from '../../shared/reading/understand.js';
import { hasOptions, MOST_PEOPLE, type QuestionType } from '../questions/question.js';
import { isForTheAgent, isNoOption, isUnaskable, mayAnswer, missesType } from './doubts.js';
import type { Draft } from './draft.js';
import { kindsIn, type Kind } from './frame.js';
import { partsOf, type Parts } from './goal-parts.js';
import { itemsOf, OFFERING, OPTIONS, optionsBeside } from './lists.js';
import { optionsWithin } from './options.js';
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
const ADDED = 'Read it as a yes-or-no question, and added those two options.';

/** Reads an English goal: one question, perhaps its options, and how many people to ask. */
export function readGoal(goal: string): Goal {
  const parts = partsOf(goal);
  const frame = Phrase.of(...parts.frame);
  const [kind] = kindsIn(frame);
  const question = parts.question[0] ?? takeImplied(parts, kind);
  const isListed = parts.list.length + parts.line.length > 0;
  const isForPeople = isListed || kind || frame.has(`#Crowd|${PEOPLE}|ask|poll|survey|find|know`);
  if (!question || (!isForPeople && isForTheAgent(goal, question))) return { unread: goal };

  const items = isListed ? optionsListed(parts, question, goal) : optionsWithin(question);
  const type = typeOf(question, kind, items);
  const takesItems = hasOptions(type) && kind !== 'yes_no';
  const fitsItems = items.length > 0 ? takesItems && !items.some(isNoOption) : !isListed;
  const isSound = fitsItems && !isAtOdds(frame) && !missesType(question, type);
  const isAssumed = takesItems && type === 'single_choice' && !isListed && isYesOrNo(question);
  const isYesNo = isAssumed || kind === 'yes_no';
  const labels = isYesNo ? ['Yes', 'No'] : items.map((item) => item.verbatim());

  const background = parts.remark.map(({ text }) => text);
  // People cannot say whether they would miss "it" unless they are told what that is.
  const leansOnIt = question.has('it|this|that|them|one|agree') || !typeOfWording(question);
  const text = punctuate(question, leansOnIt ? background.splice(0) : []);
  const settings = settingsIn(frame, question);
  return {
    draft: { type, text, options: labels.map((label) => ({ label })), ...settings },
    assumption: [...asBackground(background), ...(isAssumed ? [ADDED] : [])].join(' '),
    unread: parts.unread[0]?.text ?? (isSound && !isUnaskable(question) ? undefined : goal),
  };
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
  if (!only || /(?:\.\.\.|…)$/.test(goal)) return [];
  if (another) {
    // A line that has no bullet, or that is a list itself, is unlike the others.
    const bullets = goal.match(/^ *(?:[-*•☐]|\[ ?\]|\w\.) |\b\w\) /gm)?.length ?? line.length;
    const areAlike = bullets === line.length && line.every((each) => itemsOf(each).length < 3);
    return areAlike && list.length === 0 ? line : [];
  }
  const isNamed = Phrase.of(...frame, only).has(`${OPTIONS}, #Many|multiple|several`);
  const isLedTo = [':', ','].some((mark) => goal.includes(`${mark} ${only.text}`));
  return isNamed || mayAnswer(question, only, isLedTo) ? optionsBeside(only) : [];
}

/** "What sounds best: A or B?" is a choice, although it opens like a free-text question. */
function typeOf(question: Phrase, kind: Kind | undefined, items: Phrase[]): QuestionType {
  if (kind) return kind === 'yes_no' ? 'single_choice' : kind;
  const type = typeOfWording(question) ?? 'single_choice';
  const isRating = type === 'scale' && question.has('rate|score|scale|#Scale');
  return !hasOptions(type) && !isRating && items.length > 0 ? 'single_choice' : type;
}

/** Whether the frame gives a setting twice, or more people than can be asked. */
function isAtOdds(frame: Phrase): boolean {
  const settings = [kindsIn(frame), frame.values('#Crowd'), frame.values('#Deadline')];
  const isTwice = settings.some((values) => new Set<unknown>(values).size > 1);
  return isTwice || frame.values('#Crowd').some((size) => size > MOST_PEOPLE);
}

function settingsIn(frame: Phrase, question: Phrase): Draft {
  const [low, high] = Phrase.of(question, frame).values<string[]>('#Scale').flat();
  const scale = low && high ? { low, high } : undefined;
  return { n: frame.values('#Crowd')[0], scale, closesInMinutes: frame.values('#Deadline')[0] };
}
