import { Phrase } from '../../shared/reading/phrase.js';
import { asBackground } from '../../shared/reading/understand.js';
import { hasOptions, type QuestionType } from '../questions/question.js';
import { isForTheAgent, isInDoubt, type Reading } from './doubts.js';
import type { Draft } from './draft.js';
import { kindsIn, type Kind } from './frame.js';
import { partsOf, type Role } from './goal-parts.js';
import { listedIn, OFFERING } from './lists.js';
import { optionsWithin } from './options.js';
import { OR, PEOPLE, WH, wordsOf } from './vocabulary.js';
import { isYesOrNo, punctuate, typeOfWording } from './wording.js';

/** A goal's draft as far as it was understood, what that assumes, and the part that was not. */
export type Goal = { draft?: Draft; assumption?: string; unread?: string };

type Parts = Record<Exclude<Role, 'unread'>, Phrase[]>;

/** What people are asked if a goal gives only the kind of answer and the options. */
const PLAIN: Partial<Record<Kind, string>> = {
  ranking: 'rank these',
  single_choice: 'pick one',
  multiple_choice: 'pick all that apply',
};

/** Reads an English goal: one question, perhaps its options, and how many people to ask. */
export function readGoal(goal: string): Goal {
  const parts: Parts = { frame: [], question: [], sequel: [], list: [], line: [], remark: [] };
  const unread: string[] = [];
  for (const [role, words] of partsOf(goal)) {
    if (role === 'unread') unread.push(words.text);
    else parts[role].push(words);
  }
  const frame = Phrase.of(...parts.frame);
  const question = parts.question[0] ?? takeImplied(parts, frame);
  const listed = listedIn(parts.list, parts.line, goal);
  const isListed = listed?.length !== 0;
  const isForPeople = isListed || frame.has(`#Crowd|${PEOPLE}`);
  if (!question || (!isForPeople && isForTheAgent(question, goal))) return { unread: goal };

  const type = typeOf(question, frame, isListed);
  const items = !isListed && hasOptions(type) ? optionsWithin(question) : (listed ?? []);
  const reading = { goal, frame, question, sequels: parts.sequel, type, items };
  if (!listed || isInDoubt(reading)) unread.push(goal);
  return { ...draftOf(reading, parts.remark), unread: unread[0] };
}

/** "Tea or coffee?" is its own question, and a statement on a scale asks whether people agree. */
function takeImplied({ list: lists, line, remark }: Parts, frame: Phrase): Phrase | undefined {
  const [[kind], [list]] = [kindsIn(frame), lists];
  if (frame.has('#Scale') && remark.length > 0) {
    return wordsOf(`how much do you agree: ${remark.pop()!.text}`);
  }
  if (kind && PLAIN[kind] && (list ?? line[0])) return wordsOf(PLAIN[kind]);
  if (!list || list.has(`whether|if|you|they|${WH}`)) return undefined;
  const isPreference = frame.has('vote') || list.has('between|either');
  if (isPreference && list.starts(OFFERING)) return wordsOf('which do you prefer');
  return list.has(`${OR}|against`) && lists.length === 1 ? lists.pop() : undefined;
}

/** "What sounds best: A or B?" is a choice, although it opens like a free-text question. */
function typeOf(question: Phrase, frame: Phrase, isListed: boolean): QuestionType {
  const [kind] = kindsIn(frame);
  if (kind) return kind === 'yes_no' ? 'single_choice' : kind;
  const worded = typeOfWording(question) ?? 'single_choice';
  const hasChoice = question.has(`${OR}|between|among|out`) && optionsWithin(question).length > 1;
  const isRating = worded === 'scale' && question.has('rate|score|scale|#Scale');
  return !hasOptions(worded) && !isRating && (isListed || hasChoice) ? 'single_choice' : worded;
}

function draftOf({ frame, question, sequels, type, items }: Reading, remarks: Phrase[]): Goal {
  const isBare = type === 'single_choice' && items.length === 0;
  const isSaid = isBare && kindsIn(frame).includes('yes_no');
  const isAssumed = isBare && !isSaid && isYesOrNo(question);
  const labels = isSaid || isAssumed ? ['Yes', 'No'] : items.map((item) => item.verbatim());
  const [low, high] = Phrase.of(question, frame).values<string[]>('#Scale').flat();
  const background = remarks.map(({ text }) => text);
  // People cannot say whether they would miss "it" unless they are told what that is.
  const leansOnThem = question.has('it|this|that|them|one|agree') || !typeOfWording(question);
  const scene = leansOnThem || remarks[0]?.starts('imagine') ? background.splice(0) : [];
  const sentences = [...scene, punctuate(question, sequels[0])];
  const draft = {
    type,
    text: sentences.map((text) => text.replace(/^./, (first) => first.toUpperCase())).join('. '),
    options: labels.map((label) => ({ label })),
    n: frame.values('#Crowd')[0],
    scale: low && high ? { low, high } : undefined,
    closesInMinutes: frame.values('#Deadline')[0],
  };
  const assumptions = asBackground(background);
  if (isAssumed) assumptions.push('Read it as a yes-or-no question, and added those two options.');
  return { draft, assumption: assumptions.join(' ') };
}
