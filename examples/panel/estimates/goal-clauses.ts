import { clausesOf, joined, type Clause } from '../../shared/reading/clauses.js';
import { GREETING, OPENING, PLEASE } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { MOST_WORDS } from '../../shared/reading/understand.js';
import { FRAMED, isSetting } from './frame.js';
import { AUXILIARY, OR, PICK, RANK, THINGS, WH, wordsOf } from './vocabulary.js';

/** How a second question or a further instruction begins, after "and". */
const ANOTHER = `also|another|offer|allow|${WH}|whether, if so|not, if|${AUXILIARY} they|you|people,
  #Word me|us|them, email|send|tell|show|give|let|post|share|export the|it, only? ask, see which`;
const PRAISE = 'great|perfect';
/** Also notes whether a list follows, as in "What do you grow (pick any) mint, basil". */
const BRACKETS = / ?\(([^()]+)\)(?=( [^:?.(]{1,40},)?)/g;

/** Cuts a goal into clauses. A setting or a list in brackets is a clause, wherever it stands. */
export function clausesOfGoal(goal: string): Clause[] {
  const bracketed: string[] = [];
  // A list may have semicolons for commas.
  const rest = (goal.split(';').length > 2 ? goal.replaceAll(';', ' |') : goal)
    .replace(/^ *(?:- )?(?:\[ ?\]|[☐□○–]) /gm, '- ')
    .replace(/^([-*•] |\d[.)] )(?!wh|how|do|is|are|would|have|can)([^"\n]+[?!])$/gim, '$1"$2"')
    .replace(/([.?!]["”]) (?=\d+ [a-z]|[A-Z][a-z])/g, '$1. ')
    .replace(/(?<=\b(?:ask|poll) (?:\d+|\w+ty(?:-\w+)?))\.?$/i, ' people')
    .replace(BRACKETS, (whole, inner: string, list) => {
      const words = wordsOf(inner);
      if (!isSetting(words) && !words.has(`${OR}|#Comma|/`)) return whole;
      bracketed.push(inner);
      return list ? ':' : '';
    });
  return [rest, ...bracketed].flatMap(grouped);
}

function grouped(text: string): Clause[] {
  const clauses: Clause[] = [];
  for (const next of clausesOf(text, THINGS)) {
    if (clauses.length === 0 && next.words.is(GREETING) && !next.words.is(PRAISE)) continue;
    const before = clauses.at(-1)?.words;
    const isNew = !before || next.isApart || before.length > MOST_WORDS || opens(next, before);
    clauses.push(isNew && !isSecondItem(next, clauses) ? next : joined([clauses.pop()!, next]));
  }
  return clauses;
}

/** A list may begin with what looks like a courtesy: "How was it? Great, fine or poor". */
function isSecondItem({ words, joint }: Clause, clauses: readonly Clause[]): boolean {
  const first = clauses.at(-1);
  if (!first?.words.is(clauses.length > 1 ? OPENING : PRAISE) || !joint.is('#Comma')) return false;
  const asks = words.starts(`${FRAMED}, ${AUXILIARY}|${WH}|${PICK}|${RANK}|rate`);
  return !asks && (first.joint.is(':') || !isSetting(words));
}

function opens({ words, joint }: Clause, before: Phrase): boolean {
  // A quotation goes on with "Rate this pun:", and so does "and why" with its question.
  if (words.is('#Quoted') && joint.is(':')) return !before.has('this #Noun, sentence|statement');
  if (words.is('why') && joint.is('#Comma? and')) return false;
  if (joint.has(':|then')) return true;
  if (joint.is('-')) return !(words.starts('#Number') && before.ends('#Number'));
  if (joint.has('(')) return false;
  // "Thanks" may be an item of a list, and "On a scale of 1 to 5" is part of its question.
  if (isSetting(words)) return !(words.is('#Capital') && joint.is('#Comma')) || words.is(PLEASE);
  if (isSetting(before)) return !before.starts('out of, on a, from? #Scale');
  const isFramed = words.slice().trim(PLEASE).starts(FRAMED);
  if (before.is(OPENING) || (isFramed && words.has('#Crowd|ask, to know|find'))) return true;
  if (joint.has('and|but|so|plus')) return words.starts(ANOTHER);
  const isList = before.has(OR) || before.starts('between|compare, out? of');
  return isList && words.starts('which|what|who');
}
