import { clausesOf, joined, type Clause } from '../../shared/reading/clauses.js';
import { GREETING, OPENING, PLEASE } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { isRemark } from '../../shared/reading/remarks.js';
import { MOST_WORDS } from '../../shared/reading/understand.js';
import { FRAMED, isSetting } from './frame.js';
import { ANSWERS, AUXILIARY, OR, PEOPLE, THINGS, WH, wordsOf } from './vocabulary.js';
import { typeOfWording } from './wording.js';

/** A clause, and how it is laid out. */
export interface GoalClause extends Clause {
  /** Whether it has a line of its own, or stands beside a semicolon. */
  readonly isLine: boolean;
  /** Whether a colon follows it. */
  readonly isHeading: boolean;
}

/** How a second question or a further instruction begins, after "and". */
const ANOTHER = `also|another|offer|allow|${WH}|whether, if so|not, if|${AUXILIARY} they|you|people,
  #Word me|us|them, email|send|tell|show|give|let|post|share|export the|it, only? ask, see which`;
const STORY = 'i|we|my|our|here, for a|an|our|my|the, of these, the #Word #PastTense';
const PLANS = `i|we|my|our|the #Word? [need|have|want to, ca|can not|only] pick|choose|decide|name,
  my|our #Word #Word? need a|an, the #Word want|plan to, imagine, we can only keep`;
const LIMITS = `want|need|prefer|wish|should|must|please|you|only|except|unless|until|but,
  would like|love, #Comma|and|then #Infinitive`;
/** With one of these, a statement may be about whom to ask or how. */
const OF_THE_POLL = `#Crowd|${PEOPLE}|${ANSWERS}|they|poll|survey|results|audience|deadline|budget,
  anonymous|scale|credits|aged|options|target|forgot|also|later, be only? for, interested in,
  close|end|expire it|on|at|by, change my mind, for our|my #Word? #Plural`;

/** Other ways to write what the rules below read, each with the way that they know. */
const SPELLINGS: [RegExp, string][] = [
  [/^ *(?:- )?(?:\[ ?\]|[☐□○–]) /gm, '- '],
  [/(?:\((?=[a-j]\))|\boption )([a-j1-9])[):] /gi, '\n$1) '],
  [/^(?:low:|1 [-–=]) (.+)\n(?:high:|5 [-–=]) /gim, '1 = $1, 5 = '],
  [/(all that apply|one or more) (?:from|of|out of) (?!the)/gi, '$1: '],
  [/,? with ([^:?.]{1,200}) as (?:the )?(?:options|choices)/gi, '. Options: $1'],
  [/([.?!]["”]) (?=\d+ [a-z]|[A-Z][a-z])/g, '$1. '],
];
/** Also notes whether a list follows, as in "What do you grow (pick any) mint, basil". */
const BRACKETS = / ?\(([^()]+)\)(?=( [^:?.(]{1,40},)?)/g;

/** Cuts a goal into clauses. A setting or a list in brackets is a clause, wherever it stands. */
export function clausesOfGoal(goal: string): GoalClause[] {
  const bracketed: Clause[] = [];
  const tidied = SPELLINGS.reduce((text, [other, known]) => text.replace(other, known), goal);
  const rest = tidied.replace(BRACKETS, (whole, inner: string, list) => {
    const words = wordsOf(inner);
    if (!isSetting(words) && !words.has(`${OR}|#Comma|/`)) return whole;
    bracketed.push(...grouped(inner));
    return list ? ':' : '';
  });
  const clauses = [...grouped(rest), ...bracketed];
  return clauses.map((clause, index) => laidOut(clause, clauses[index + 1]?.joint ?? new Phrase()));
}

/** Whether the words only tell how things are, and set no limit on the question. */
export function isBackground(words: Phrase): boolean {
  const isOwn = words.starts(STORY) && !words.has(LIMITS);
  return (isOwn || words.starts(PLANS) || isRemark(words, false)) && !words.has(OF_THE_POLL);
}

function grouped(text: string): Clause[] {
  const clauses: Clause[] = [];
  for (const next of clausesOf(text, THINGS)) {
    if (clauses.length === 0 && next.words.is(GREETING)) continue;
    const before = clauses.at(-1)?.words;
    const isNew = !before || next.isApart || before.length > MOST_WORDS || opens(next, before);
    clauses.push(isNew ? next : joined([clauses.pop()!, next]));
  }
  return clauses;
}

function opens({ words, joint }: Clause, before: Phrase): boolean {
  if (joint.has(':|then')) return true;
  if (joint.is('-')) return !(words.starts('#Number') && before.ends('#Number'));
  if (joint.has('(')) return false;
  // "Thanks" may be an item of a list, and "On a scale of 1 to 5" is part of its question.
  const isItem = words.is('#Capital') && joint.is('#Comma') && !words.is(PLEASE);
  if (isSetting(words)) return !isItem;
  if (isSetting(before)) return !before.starts('out of, on a, from? #Scale');

  const asked = words.slice().trim(PLEASE);
  const isFramed = asked.starts(FRAMED);
  if (isFramed && asked.has('#Crowd|ask, want|like|need to know|find')) return true;
  if (before.is(OPENING)) return isFramed || isBackground(words) || !!typeOfWording(words);
  if (joint.has('and|but|so|plus')) return words.starts(ANOTHER);
  if (isBackground(before)) return words.starts(`${WH}, ${AUXILIARY} you|${PEOPLE}`);
  const isList = before.has(OR) || before.starts('between|compare, out? of');
  return isList && words.starts('which|what|who');
}

function laidOut(clause: Clause, next: Phrase): GoalClause {
  const { joint } = clause;
  const isLine = joint.words.some(({ key }) => key === '\n') || joint.is(';') || next.is(';');
  // "Ask 70." leaves its noun out.
  const isSize = clause.words.is('ask|poll|survey about|around? #Number');
  const words = isSize ? wordsOf(`${clause.words.text} people`) : clause.words;
  // An option on a line of its own keeps its mark: "Still thinking it over?"
  const keepsMark = isLine && next.starts('?|!') && !typeOfWording(words) && !isSetting(words);
  const marked = keepsMark ? Phrase.of(words, next.slice(0, 1)) : words;
  return { ...clause, words: marked, isLine, isHeading: next.is(':') };
}
