import type { Clause } from '../../shared/reading/clauses.js';
import { HEADING, OPENING } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { MOST_WORDS } from '../../shared/reading/understand.js';
import { toDirectSpeech } from './direct-speech.js';
import { isSetting, picksPeople, unframe } from './frame.js';
import { clausesOfGoal } from './goal-clauses.js';
import { OFFERING, OPTIONS, splitList } from './lists.js';
import { ANSWERS, AUXILIARY, GROUPS, OR, PEOPLE, WH, wordsOf } from './vocabulary.js';
import { typeOfWording } from './wording.js';

/** The words of a goal, by what they are for. A `line` is one option and a `list` holds several. */
export type Parts = Record<'frame' | 'question' | 'list' | 'line' | 'remark' | 'unread', Phrase[]>;
type Part = [keyof Parts, Phrase];

const LABEL = `${OFFERING}, type|text|format|goal|sample|target|prompt, possible? answers`;
const AGAIN = `which one? do? they|${PEOPLE} would? prefer|like|pick|choose best|more|most?`;
const REASON = 'it|this be for a|an|my|our, i|we be #Gerund a|an|my|our';
const STORY = `${REASON}, i|we|my|our|imagine, the #Word #Word? is|are|was|has|#PastTense`;
/** With one of these, a statement may say whom to ask, or how. */
const LIMITS = `#Crowd|${PEOPLE}|${ANSWERS}|${GROUPS}|they|you|poll|survey|results|audience|target,
  deadline|budget|anonymous|scale|credits|aged|options|forgot|also|later|should|must|only|except,
  unless|until|mind|rather|meant|spend|hope|back|between, in|from #Country|#City|#Region,
  i|we would? want|need|prefer|like|love, interested in, hear from, look for`;

/** Sorts every word of a goal, apart from courtesies, into a part. */
export function partsOf(goal: string): Parts {
  const parts: Parts = { frame: [], question: [], list: [], line: [], remark: [], unread: [] };
  for (const clause of clausesOfGoal(goal)) {
    const { words } = clause;
    let found: Part[];
    if (words.length > MOST_WORDS) found = [['unread', words]];
    else if (isSetting(words) || words.is(LABEL)) found = [['frame', words]];
    else found = parts.question[0] ? [afterQuestion(clause)] : upToQuestion(words, goal);
    for (const [role, phrase] of found) parts[role].push(phrase);
  }
  return parts;
}

function upToQuestion(words: Phrase, goal: string): Part[] {
  const { frame, rest } = unframe(words);
  if (words.is(`${OPENING}, ${HEADING}`) || rest.isRead) return [['frame', words]];
  if (picksPeople(frame, rest)) return [['unread', words]];
  const framed: Part = ['frame', frame];
  const question = questionIn(rest, frame);
  if (question) return [framed, ...question];
  // "Coffee:" gives the subject, while "Nurses:" may say whom to ask.
  const isHeading = goal.startsWith(`${words.text}:`) && words.is('#Noun #Noun? #Noun?');
  const isRemark = (isHeading && !words.has('#Plural|#Place')) || words.starts(STORY);
  if (isRemark && !words.has(LIMITS)) return [['remark', words]];
  return [framed, [isList(rest) ? 'list' : 'unread', rest]];
}

function afterQuestion({ words, joint }: Clause): Part {
  const { frame, rest } = unframe(words);
  const isLine = joint.words.some(({ key }) => key === '\n');
  if (isLine && !words.has(`#Crowd, ${OPTIONS} be`)) return ['line', words];
  if (rest.isRead || rest.is(AGAIN)) return ['frame', words];
  if (isList(words) && !frame.has(`#Crowd|${PEOPLE}|ask`)) return ['list', words];
  return [words.starts(REASON) && !words.has(LIMITS) ? 'remark' : 'unread', words];
}

/** The question as it is put to people, and what else its clause holds. */
function questionIn(words: Phrase, frame: Phrase): Part[] | undefined {
  if (words.is('#Quoted')) return questionIn(wordsOf(words.verbatim()), new Phrase());
  const [asked, list] = splitList(words);
  const wording = wordsOf(toDirectSpeech(asked, frame));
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
  const isPair = words.has('and') && words.starts(`${OFFERING}, #Capital and #Capital`);
  return !isQuestion && (isPair || words.has(`#Comma|/|#Bar|${OR}`));
}
