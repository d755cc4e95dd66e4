import { HEADING, OPENING } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { MOST_WORDS } from '../../shared/reading/understand.js';
import { spelledOut, toDirectSpeech, toSecondPerson } from './direct-speech.js';
import { isSetting, picksPeople, REQUEST, unframe } from './frame.js';
import { clausesOfGoal, isBackground, type GoalClause } from './goal-clauses.js';
import { BETWEEN_ITEMS, itemsOf, listAfterComma, OFFERING, OPTIONS } from './lists.js';
import { AUXILIARY, PEOPLE, PICK, WH, wordsOf } from './vocabulary.js';
import { typeOfWording } from './wording.js';

/** A `line` is one option and a `list` holds several. A `sequel` goes on with the question. */
export type Role = 'frame' | 'question' | 'sequel' | 'list' | 'line' | 'remark' | 'unread';

/** Some words of a goal, and what they are for. */
export type Part = [Role, Phrase];

const LABEL = `${OPENING}, ${HEADING}, ${OFFERING}, type|text|format|goal|sample|q|target|prompt,
  objective|aim|purpose, possible? answers|responses, thanks for the last one, this or that,
  here be ${OPTIONS}, ok|okay next one|question`;
const GROUP = '#Plural|#Place|#Demonym|#Language|staff|men|women|for|no|not|anonymous|cancel';
/** After the question, these add nothing but perhaps the kind of answer. */
const AGAIN = `which one? do? they|${PEOPLE} would? prefer|like|pick|choose best|more|most?,
  ${PICK} all|any that? you ${AUXILIARY}? #Word`;

/** Sorts every word of a goal, apart from courtesies, into a part. */
export function partsOf(goal: string): Part[] {
  const parts: Part[] = [];
  let isAsked = false;
  for (const clause of clausesOfGoal(goal)) {
    const found: Part[] = sort(clause, isAsked);
    isAsked ||= found.some(([role]) => role === 'question');
    parts.push(...found);
  }
  return parts;
}

/** `isAsked` is whether the question came before this clause. */
function sort(clause: GoalClause, isAsked: boolean): Part[] {
  const { words, isLine, isHeading } = clause;
  if (words.length > MOST_WORDS) return [['unread', words]];
  if (isSetting(words) || (words.is(LABEL) && (isHeading || !isAsked))) return [['frame', words]];
  if (isAsked && isLine && !words.has(`#Crowd, ${OPTIONS} be`)) return [['line', words]];

  const { frame, rest } = unframe(words);
  const isDue = !frame.isRead && rest.ends('by tomorrow|tonight|noon|#WeekDay');
  if (isDue || picksPeople(frame, rest)) return [['unread', words]];
  if (isAsked ? rest.is(AGAIN) : rest.isRead) return [['frame', words]];

  const framed: Part = ['frame', frame];
  const question = isAsked ? undefined : questionIn(rest, frame);
  if (question) return [framed, ...question];
  if (frame.has(REQUEST)) return [framed, besideIt(rest, clause, isAsked, frame)];
  // The words that looked like a frame may be the start of the question: "Can you help a friend?"
  const whole = isAsked ? undefined : questionIn(words, new Phrase());
  return whole ?? [besideIt(words, clause, isAsked)];
}

/** The question as it is put to people, and what else its clause holds. */
function questionIn(words: Phrase, frame: Phrase): Part[] | undefined {
  const [asked, offered] = words.around(`#Comma? with ${OPTIONS}`);
  const parts: Part[] = offered ? [['list', offered]] : [];
  if (asked.is('#Quoted')) return [...partsOf(asked.verbatim()), ...parts];
  if (asked.is('true or false, agree or disagree')) return [['question', asked]];

  const said = spelledOut(asked, frame);
  const isReported = !frame.isRead || said.starts('whether, how many of? #Crowd, what percentage');
  // "I want to do some research" asks nothing.
  if (said.starts(AUXILIARY) && frame.ends('to')) return undefined;
  if (!typeOfWording(said) && !(isReported && said.starts('whether|if'))) return undefined;

  const [question, list] = listAfterComma(said);
  const wording = wordsOf(isReported ? toDirectSpeech(question) : toSecondPerson(question));
  const size = question.slice().take('#Crowd');
  if (list) parts.push(['list', list]);
  // A number of people that has become "you" is the number to ask.
  if (size && !wording.has('#Crowd')) parts.push(['frame', size]);
  return [['question', wording], ...parts];
}

/** What stands beside the question. Its `frame` is "Ask 30 people" or the like, if it has one. */
function besideIt(words: Phrase, clause: GoalClause, isAsked: boolean, frame?: Phrase): Part {
  const { joint, isLine, isHeading } = clause;
  if (words.isRead) return ['frame', words];
  if (isAsked && joint.is('#Comma? and') && words.is('why')) return ['sequel', words];
  if (words.starts(`${AUXILIARY}|${WH}|whether|if`) && !words.starts('#Gerund|being')) {
    return ['unread', words];
  }
  const isOffered = words.starts(OFFERING) || joint.is(':|-') || words.is('#Capital and #Capital');
  const isList = itemsOf(words).length > 1;
  // After the question, "have them answer in a word or two" is an instruction.
  const isPlain = isAsked ? !frame : !isBackground(words);
  if (isList && (isOffered || (isPlain && words.has(BETWEEN_ITEMS)))) return ['list', words];
  if (isAsked && joint.is(':')) return ['sequel', words];

  const mayHead = !isAsked && (isHeading || frame?.has('vote'));
  if ((mayHead && isTopic(words, frame)) || isBackground(words)) return ['remark', words];
  return [isLine && !frame ? 'line' : 'unread', words];
}

/** "Coffee:" and "test two names:" give the subject, while "Nurses:" may say whom to ask. */
function isTopic(words: Phrase, frame?: Phrase): boolean {
  if (words.has(`#Crowd|#Actor|${PEOPLE}|who|in|from|with|on|among|only`)) return false;
  if (!frame) return words.is('#Word #Word? #Word? #Word?') && !words.has(GROUP);
  return (
    frame.has('on|about|test|validate, vote for') && words.starts('the|this|these|our|my|#Number')
  );
}
