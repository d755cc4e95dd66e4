import type { Clause } from '../../shared/reading/clauses.js';
import { HEADING, OPENING } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { MOST_WORDS } from '../../shared/reading/understand.js';
import { toDirectSpeech, toSecondPerson } from './direct-speech.js';
import { isSetting, picksPeople, unframe } from './frame.js';
import { clausesOfGoal } from './goal-clauses.js';
import { itemsOf, splitList, OFFERING, OPTIONS } from './options.js';
import { ANSWERS, AUXILIARY, GROUPS, OR, PEOPLE, WH, wordsOf } from './vocabulary.js';
import { typeOfWording } from './wording.js';

/** A `line` is one option and a `list` holds several. A `sequel` goes on with the question. */
type Role = 'frame' | 'question' | 'sequel' | 'list' | 'line' | 'remark' | 'unread';
type Part = [Role, Phrase];

/** The words of a goal, by what they are for. */
export type Parts = Record<Role, Phrase[]>;

const LABEL = `${OFFERING}, here be ${OPTIONS}, type|text|format|goal|sample|target|q|prompt, possible? answers`;
const AGAIN = `which one? do? they|${PEOPLE} would? prefer|like|pick|choose best|more|most?`;
const STORY = 'i|we|my|our|imagine, the #Word #Word? is|are|was|has|#PastTense';
const REASON = 'it|this be for a|an|my|our, i|we be #Gerund a|an|my|our';
/** With one of these, a statement may say whom to ask, or how. */
const LIMITS = `#Crowd|${PEOPLE}|${ANSWERS}|${GROUPS}|they|you|poll|survey|results|audience|target,
  deadline|budget|anonymous|scale|credits|aged|options|forgot|also|later|should|must|only|except,
  unless|until|mind|rather|meant|spend|hope|back, look for,
  in|from #Demonym|#Country|#City|#Region, i|we would? want|need|prefer|like|love, interested in, hear from`;

/** Sorts every word of a goal, apart from courtesies, into a part. */
export function partsOf(goal: string): Parts {
  const parts: Parts = {
    frame: [],
    question: [],
    sequel: [],
    list: [],
    line: [],
    remark: [],
    unread: [],
  };
  for (const clause of clausesOfGoal(goal)) {
    for (const [role, words] of sort(clause, parts.question.length > 0, goal))
      parts[role].push(words);
  }
  return parts;
}

function sort(clause: Clause, isAsked: boolean, goal: string): Part[] {
  const { words } = clause;
  if (words.length > MOST_WORDS) return [['unread', words]];
  if (isSetting(words) || words.is(LABEL)) return [['frame', words]];
  return isAsked ? [afterQuestion(clause)] : upToQuestion(words, goal.startsWith(`${words.text}:`));
}

function upToQuestion(words: Phrase, isHeading: boolean): Part[] {
  const { frame, rest } = unframe(words);
  if (words.is(`${OPENING}, ${HEADING}`) || rest.isRead) return [['frame', words]];
  if (picksPeople(frame, rest)) return [['unread', words]];
  const question = questionIn(rest, frame);
  if (question) return [['frame', frame], ...question];
  // "Coffee:" gives the subject, while "Nurses:" may say whom to ask.
  const isTopic =
    isHeading && words.is('#Noun #Noun? #Noun?') && !words.has(`#Plural|#Place|${LIMITS}`);
  const isStory =
    words.starts(`${STORY}, ${REASON}`) && !words.has(LIMITS) && !words.starts(OFFERING);
  if (isTopic || isStory) return [['remark', words]];
  return [
    ['frame', frame],
    [isList(rest) ? 'list' : 'unread', rest],
  ];
}

function afterQuestion({ words, joint }: Clause): Part {
  const { frame, rest } = unframe(words);
  const isLine = joint.words.some(({ key }) => key === '\n');
  if (isLine && !words.has(`#Crowd, ${OPTIONS} be`)) return ['line', words];
  if (rest.isRead || rest.is(AGAIN)) return ['frame', words];
  if (frame.has(`#Crowd|${PEOPLE}|ask`)) return ['unread', words];
  if (joint.is('#Comma? and') && words.is('why')) return ['sequel', words];
  if (isList(words)) return ['list', words];
  if (joint.is(':')) return ['sequel', words];
  return [words.starts(REASON) && !words.has(LIMITS) ? 'remark' : 'unread', words];
}

/** The question as it is put to people, and what else its clause holds. */
function questionIn(words: Phrase, frame: Phrase): Part[] | undefined {
  if (words.is('#Quoted')) return questionIn(wordsOf(words.verbatim()), frame.slice(0, 0));
  const [asked, list] = splitList(words);
  const isReported = !frame.isRead || asked.starts('how many of? #Crowd, what percentage');
  const wording = wordsOf(isReported ? toDirectSpeech(asked, frame) : toSecondPerson(asked));
  // "I want to do some research" asks nothing.
  if (!typeOfWording(wording) || (frame.ends('to') && asked.starts(AUXILIARY))) return undefined;
  const parts: Part[] = [['question', wording]];
  if (list) parts.push(['list', list]);
  // A number of people that has become "you" is the number to ask.
  const size = asked.slice().take('#Crowd');
  if (size && !wording.has('#Crowd')) parts.push(['frame', size]);
  return parts;
}

function isList(words: Phrase): boolean {
  const isQuestion = words.starts(`${AUXILIARY}|${WH}|whether|if`) && !words.starts('#Gerund');
  const isMarked =
    words.starts(OFFERING) || words.has(`#Comma|/|#Bar|${OR}, #Capital and #Capital`);
  return !isQuestion && isMarked && itemsOf(words).length > 1;
}
