import type { Phrase } from '../../shared/reading/phrase.js';
import { asBackground } from '../../shared/reading/understand.js';
import { hasOptions, type QuestionType } from '../questions/question.js';
import { isForTheAgent, isInDoubt, type Reading } from './doubts.js';
import type { Draft } from './draft.js';
import { kindsIn, type Kind } from './frame.js';
import { partsOf, type Role } from './goal-parts.js';
import { listedIn, OFFERING } from './lists.js';
import { optionsWithin } from './options.js';
import { joined, OR, PEOPLE, WH, wordsOf } from './vocabulary.js';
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
  const all = (role: Role): Phrase[] => parts.flatMap(([is, words]) => (is === role ? words : []));
  const [frame, lists, lines, remarks] = [
    joined(all('frame')),
    all('list'),
    all('line'),
    all('remark'),
  ];
  const question = all('question')[0] ?? takeImplied(frame, lists, lines, remarks);
  const listed = listedIn(lists, lines, goal);
  const isListed = listed?.length !== 0;
  const isForPeople = isListed || frame.has(`#Crowd|${PEOPLE}`);
  if (!question || (!isForPeople && isForTheAgent(question, goal))) return { unread: goal };

  const type = typeOf(question, frame, isListed);
  const items = !isListed && hasOptions(type) ? optionsWithin(question) : (listed ?? []);
  const reading = { goal, frame, question, sequels: all('sequel'), type, items };
  const doubt = !listed || isInDoubt(reading) ? goal : undefined;
  return { ...draftOf(reading, remarks), unread: all('unread')[0]?.text ?? doubt };
}

/** "Tea or coffee?" is its own question, and a statement on a scale asks whether people agree. */
function takeImplied(
  frame: Phrase,
  lists: Phrase[],
  lines: Phrase[],
  remarks: Phrase[],
): Phrase | undefined {
  if (frame.has('#Scale') && remarks.length > 0) {
    return wordsOf(`how much do you agree: ${remarks.pop()!.text}`);
  }
  const [kind] = kindsIn(frame);
  const plain = kind && PLAIN[kind];
  if (plain && lists.length + lines.length > 0) return wordsOf(plain);
  const isPreference = frame.has('vote') || lists[0]?.has('between|either');
  if (isPreference && lists[0]?.starts(OFFERING)) return wordsOf('which do you prefer');
  const isChoice = lists[0]?.has(`${OR}|against`) && !lists[0].has(`whether|if|you|they|${WH}`);
  return isChoice && lists.length === 1 ? lists.pop() : undefined;
}

/** "What sounds best: A or B?" is a choice, although it opens like a free-text question. */
function typeOf(question: Phrase, frame: Phrase, isListed: boolean): QuestionType {
  const [kind] = kindsIn(frame);
  if (kind) return kind === 'yes_no' ? 'single_choice' : kind;
  const worded = typeOfWording(question) ?? 'single_choice';
  const hasChoice =
    question.has(`${OR}|between|among, out of`) && optionsWithin(question).length > 1;
  const isRating = worded === 'scale' && question.has('rate|score|scale|#Scale');
  return !hasOptions(worded) && !isRating && (isListed || hasChoice) ? 'single_choice' : worded;
}

function draftOf({ frame, question, sequels, type, items }: Reading, remarks: Phrase[]): Goal {
  const isBare = type === 'single_choice' && items.length === 0;
  const isSaid = isBare && kindsIn(frame).includes('yes_no');
  const isAssumed = isBare && !isSaid && isYesOrNo(question);
  const labels = isSaid || isAssumed ? ['Yes', 'No'] : items.map((item) => item.verbatim());
  const [low, high] = joined([question, frame]).values<string[]>('#Scale').flat();
  const background = remarks.map(({ text }) => text);
  // People cannot say whether they would miss "it" unless they are told what that is.
  const needsScene =
    question.has('it|this|that|them|one|agree|notice') || remarks[0]?.starts('imagine|suppose');
  const scene = needsScene ? background.splice(0) : [];
  const draft = {
    type,
    text: [...scene, punctuate(question, sequels[0])].join('. '),
    options: labels.map((label) => ({ label })),
    n: frame.values('#Crowd')[0],
    scale: low && high ? { low, high } : undefined,
    closesInMinutes: frame.values('#Deadline')[0],
  };
  const assumptions = asBackground(background);
  if (isAssumed) assumptions.push('Read it as a yes-or-no question, and added those two options.');
  return { draft, assumption: assumptions.join(' ') };
}
