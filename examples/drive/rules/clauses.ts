import { clausesOf, plainly, type Clause } from '../../shared/reading/clauses.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { isRemark } from '../../shared/reading/understand.js';
import { CONDITIONS } from './conditions.js';
import { meaningOf } from './meanings.js';
import { TOPIC } from './paraphrases.js';
import { isBackground } from './remarks.js';
import { INTO, THINGS, VERB, WHEN } from './vocabulary.js';

const OPENS = `${VERB}, ${WHEN}|whenever|what|which|i|we|please|can|could|do|thanks|thank|also|now,
  finally|request|collect|gather|watch|monitor|stop|close|disable|turn|save|publish|archive|copy,
  shrink|scale|return|you|shut|set|cut|pull|kill|cancel|export|open|read|add,
  #Infinitive #Determiner|#Pronoun|#Possessive|#File|up|off|down|out|back`;
const IN_PASSING = 'when|whenever|if you get|have a chance|moment|minute|sec|second, real quick';
const OPENING = `${IN_PASSING}, just|first|morning|afternoon|evening|maybe|quickly|#Comma|right,
  you can, be so? kind|good enough|as? to, first of all, while you be at it, one more thing,
  can|could i ask you to, i|we should|must,
  [the|my user would? like|want|need|ask you?, be sure, remember|time, i|we have|got] to`;
const CLOSING = `${IN_PASSING}, #Comma|instead, if you do not mind, if that be ok|okay|alright`;

/** The words of a clause without the courtesies around them. */
export function plain(clause: Phrase): Phrase {
  const words = plainly(clause).trim(OPENING, CLOSING);
  return words.words.length < clause.words.length ? plain(words) : words;
}

/** The clauses that say something. */
export function clausesIn(text: string): Clause[] {
  const clauses = clausesOf(text, THINGS, opens).filter(({ words }) => !plain(words).isRead);
  const joined: Clause[] = [];
  for (const [index, clause] of clauses.entries()) {
    const isTrailing = index > 0 && trails(clause, clauses[index + 1]);
    if (isTrailing) joined.at(-1)!.words.words.push(...clause.words.words);
    else joined.push(clause);
  }
  return joined;
}

/** Words after an "and" or a comma are another name, unless they begin as an instruction does. */
function opens({ words, joint }: Clause, before: Phrase): boolean {
  const said = plain(before);
  if (joint.has('then') || (said.isRead && !joint.has('('))) return true;
  if (joint.is('and') && isTopic(said)) return false;
  if (joint.has('so')) {
    const isPurpose = words.slice(1).has('can|have') && !words.orders(`${VERB}|can|could|please`);
    return !isPurpose && (words.orders(VERB) || isRemark(said, true) || isBackground(said));
  }
  if (joint.has('because')) return isRemark(words, true);
  const isCondition = said.starts(`${WHEN}|upon, on receipt|arrival`);
  if (joint.is('#Comma|-|:') && isCondition && words.starts('#Verb')) return true;
  const isOrder = plain(words).orders(`#Infinitive, ${VERB}`);
  if (joint.is('#Comma|:') && isOrder && isBackground(said)) return true;
  if (joint.has('#Comma|and|plus|-') && words.orders(OPENS)) return !said.starts(INTO);
  return !joint.has('and|(|:') && isBackground(words);
}

/** "Take a.png" and "watch a.png" ask for nothing until more is said. */
function isTopic(words: Phrase): boolean {
  const isWhole = words.has('for|down|offline|off|link|look');
  return words.starts(TOPIC) && words.has('#File|everything|all') && !isWhole;
}

/** In "Share a.png, once the contract arrives.", the condition holds for the clause before it. */
function trails({ words, joint }: Clause, next?: Clause): boolean {
  const leadsOn = next?.joint.has('then')
    ? !next.isApart
    : next?.joint.is('#Comma|-|:') || next?.joint.isRead;
  if (!joint.is('#Comma') || !words.starts(WHEN) || leadsOn) return false;
  return meaningOf(plain(words.slice(1)), CONDITIONS) !== undefined;
}
