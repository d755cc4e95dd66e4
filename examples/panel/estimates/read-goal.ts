import { asBackground } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { hasOptions, MOST_PEOPLE, type QuestionType } from '../questions/question.js';
import { AUXILIARY, PEOPLE, WH } from './direct-speech.js';
import type { Draft } from './draft.js';
import { GoalParts } from './goal-parts.js';
import { itemsOf, optionsWithin } from './options.js';
import { KINDS } from './things.js';
import { isYesOrNo, OR, punctuate, typeOfWording } from './wording.js';

/** The agent's own affairs, as in "Can you cancel my question?" or "What can you do?" */
const FOR_THE_AGENT = `my|our|the|that|this last|latest? question|poll|survey|results, credits|templates|refund|task|api, how do|can i, you support questions, the|my link,
  my #Word? task|questions|answers|link|balance|account, answered|responded|answers|responses so|yet,
  can|could you please? cancel|stop|close|show|list|send|give|help|check, what can|do you do, who|how be you,
  how much? do this|it work|cost, can|could you #Word me|this|that, each|an|per answer|response cost, do it|that again, be it done|finished`;
const OPINION = 'prefer|rather|think|want|dislike|enjoy|love|like|buy|pay|feel|use|say';
/** Whoever has the link answers, so a goal cannot pick its people. */
const PARTICULAR = `#Crowd|${PEOPLE} in|from|at|aged|over|under|who, ${AUXILIARY}|whether|if #Number #Plural|#Adjective|of`;
const OF_OTHERS = `#Actor|#Demonym|#Plural|kids|teenagers over|under|in|from? #Number|#Place? would? ${OPINION}`;
/** Nobody can be held to a number of picks, or rate several things at once. */
const TOO_FINE = `pick|choose|select|top [up to, exactly|any|your|the best|top?, at least|most, no more than]? two|three|four|five|2|3|4|5, rate these|each|them,
  and your|their, and #Word the results|answers|link|responses`;
const NO_OPTION = 'etc, so on, maybe #Number, whether, this|that one, one i|we, other one';
const OTHER_SCALE =
  'from #Word to #Number, #Number to|-|and #Number, out of #Number, #Number (|=, scale of|from #Number';

/** A goal's draft as far as it was understood, what that assumes, and the part that was not. */
export type Goal = { draft?: Draft; assumption?: string; unread?: string };

/** "Tea or coffee?" is its own question. */
function listAsQuestion(parts: GoalParts): void {
  const [list, another] = parts.lists;
  if (parts.question || another || !list || list.words.has(`whether|if|you|they|${WH}`)) return;
  const wording = parts.frame.has(KINDS.ranking) ? new Phrase('rank these') : list.words;
  if (wording === list.words && !wording.has(OR)) return;
  parts.question = { said: wording, wording };
  if (wording === list.words) parts.lists.pop();
}

/** The options beside the question, unless their ends are in doubt. */
function listedIn({ lists }: GoalParts): Phrase[] | undefined {
  if (lists.length > 1)
    return lists.every(({ isLine }) => isLine) ? lists.map(({ words }) => words) : undefined;
  const list = lists[0]?.words;
  // In "tea or coffee, if you like", what follows the last alternative is no option.
  const runsOn = list?.has(OR) && list.lastIndexOf('#Comma') > list.lastIndexOf(OR);
  return !list ? [] : runsOn ? undefined : itemsOf(list);
}

/** Whether the goal asks for something that no question here can do. */
function isBeyond(
  { said, wording }: { said: Phrase; wording: Phrase },
  type: QuestionType,
  items: Phrase[],
  goal: string,
): boolean {
  const isOfOthers =
    (said.has(PARTICULAR) && !said.has('be #Number')) ||
    (wording.has(OF_OTHERS) && !wording.has('you'));
  const hasStraySize =
    wording.has('#Crowd, another #Number') && !wording.has('for|than #Crowd, #Noun of #Crowd');
  const isUnfit =
    type === 'scale' &&
    (wording.has(OTHER_SCALE) || (wording.has('rate') && optionsWithin(wording).length > 2));
  const isOtherKind = type !== 'ranking' && /\brank|order these/i.test(goal);
  return (
    isOtherKind ||
    isOfOthers ||
    hasStraySize ||
    isUnfit ||
    wording.has(TOO_FINE) ||
    items.some((item) => item.has(`${TOO_FINE}, ${NO_OPTION}`))
  );
}

/** Reads an English goal: one question, perhaps its options, and how many people to ask. */
export function readGoal(goal: string): Goal {
  const parts = new GoalParts(goal);
  listAsQuestion(parts);
  const { question, frame, remarks, unread } = parts;
  const isForAgent =
    parts.lists.length === 0 &&
    !frame.has(`#Crowd|${PEOPLE}`) &&
    (question?.said.has(FOR_THE_AGENT) ||
      (question?.said.starts('can|could|will you') && question.said.has('my|me|i')));
  if (!question || question.said.starts('do not #Verb') || isForAgent) return { unread: goal };

  const { wording } = question;
  const [listed, within] = [listedIn(parts), optionsWithin(wording)];
  const [kind, otherKind] = (Object.keys(KINDS) as (keyof typeof KINDS)[]).filter((each) =>
    frame.has(KINDS[each]),
  );
  const worded = typeOfWording(wording) ?? 'single_choice';
  // "What sounds best: A or B?" is a choice, although it opens like a free-text question.
  const offers =
    listed?.length !== 0 ||
    (within.length > 0 && wording.has(`${OR}, choose|pick between, out of`));
  const isOpen =
    worded === 'free_text' || (worded === 'scale' && !wording.has('rate|score|scale|#Scale'));
  const type =
    kind === 'yes_no' ? 'single_choice' : (kind ?? (isOpen && offers ? 'single_choice' : worded));
  const items = listed?.length === 0 && hasOptions(type) ? within : (listed ?? []);
  const [n, otherSize] = new Set(frame.values('#Crowd'));
  const isUnfit = hasOptions(type) ? items.length === 1 : items.length > 0;
  if (
    !listed ||
    isUnfit ||
    otherKind ||
    otherSize ||
    n! > MOST_PEOPLE ||
    isBeyond(question, type, items, goal)
  )
    unread.push(goal);

  const isAssumed = type === 'single_choice' && items.length === 0 && !kind && isYesOrNo(wording);
  const labels =
    items.length === 0 && (isAssumed || kind === 'yes_no')
      ? ['Yes', 'No']
      : items.map((item) => item.verbatim());
  const [low, high] = [wording, frame].flatMap((words) => words.values<string[]>('#Scale').flat());
  // People cannot say whether they would miss "it" unless they are told what that is.
  const scene = wording.has('it|this|that|them|agree') ? remarks.splice(0) : [];
  const assumed = isAssumed
    ? ['Read it as a yes-or-no question, and added those two options.']
    : [];
  const draft = {
    type,
    text: [...scene, punctuate(wording)].join('. '),
    options: labels.map((label) => ({ label })),
    n,
    scale: low && high ? { low, high } : undefined,
    closesInMinutes: frame.values('#Deadline')[0],
  };
  return { draft, assumption: [...asBackground(remarks), ...assumed].join(' '), unread: unread[0] };
}
