import { clausesOf, plainly, type Clause } from '../../shared/reading/clauses.js';
import { isRemark } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Step, Target } from './command.js';
import { meaningOf, type Meaning } from './meanings.js';
import { following, waitFirst } from './sequence.js';
import { LATER, THINGS, VERB, WHEN } from './things.js';
import { ACTIONS, AWAITED, CONDITIONS } from './wordings.js';

export const MAX_STEPS = 20;
/** A longer clause is not searched for the place at which a second one begins. */
const MOST_TRIED = 30;
const TELL = `[tell|notify|ping|alert|message me|us, let? me|us? know, lmk, be notify|tell, report back,
  give|send? me? a|an? [shout|alert|ping|heads-up, heads up]] ${WHEN}, wait|hold on? until|till`;
const WAIT = 'i|we? be? wait for|on, watch for, i|we be expect, notify|alert me|us of|about|to';
const OPENS = `${VERB}, ${WHEN}|whenever|what|which|i|we|please|can|could|do|thanks|thank|also|now|finally,
  request|collect|gather|watch|monitor|stop|close|disable|turn|save|publish|archive|copy|shrink|scale|return,
  #Infinitive #Determiner|#Pronoun|#Possessive|#File|up|off|down|out|back`;

/** A request as steps in the order to take them, and the clauses that were not understood. */
export interface ParsedRequest {
  readonly steps: Step[];
  readonly unknown: string[];
  readonly remarks?: string[];
  /** The first thing that is missing, and the text on either side of where its answer goes. */
  gap?: { readonly question: string; readonly before: string; readonly after: string };
}

/** "Bob is not to see it" and "it is due on Friday" may bear on what is shared, or when. */
function isBackground(words: Phrase, isReason: boolean = false): boolean {
  const limits = `not|no|never|nobody|#Number|#WeekDay|${WHEN}|${LATER}`;
  return isRemark(words, isReason) && (isReason || !words.has(limits));
}

/** "So the students can catch up" changes nothing, but "so they can comment" does. */
function isPurpose(words: Phrase): boolean {
  return (
    words.has('can see|view|watch|read|download|catch|print|have|check|listen|look|access|use') &&
    !words.has('not|only|and')
  );
}

/** Words after an "and" or a comma are another name, unless they begin as an instruction does. */
function opens({ words, joint }: Clause, before: Phrase): boolean {
  const follows = before.starts(WHEN) && joint.is('#Comma|-|:') && words.starts('#Verb');
  const begins = joint.has('#Comma|and|plus|-') && (words.orders(OPENS) || plainly(before).isRead);
  const explains = joint.has('so')
    ? isBackground(before, true) || isPurpose(words)
    : !joint.has('and|(|:') && isBackground(words);
  return (
    joint.has('then') ||
    follows ||
    begins ||
    explains ||
    (joint.is(':|#Comma') &&
      (plainly(before).isRead || (isBackground(before) && words.starts('#Infinitive'))))
  );
}

/** In "move a.png to Art and b.pdf to Legal", the second half borrows the verb of the first. */
function actions(words: Phrase): Meaning[] | undefined {
  const whole = meaningOf(words, ACTIONS);
  const at = words.lastIndexOf('and');
  if ((whole && !('question' in whole[0]!)) || at < 0 || words.words.length > MOST_TRIED)
    return whole;
  const [first, second] = [actions(words.slice(0, at).trim('', '#Comma')), words.slice(at + 1)];
  if (
    !first ||
    'question' in first.at(-1)! ||
    !second.has('to|into|in|of|from|with|for|folder|files|links')
  )
    return whole;
  const borrowed = meaningOf(new Phrase([words.words[0]!, ...second.words]), ACTIONS);
  return borrowed ? [...first, ...borrowed] : whole;
}

/** A clause as what is to happen and what is to be done, in that order. */
function read(clause: Phrase, isLast: boolean): Meaning[] | undefined {
  const words = clause.slice();
  if (words.starts('check|see if')) return actions(words);
  // "If it has been opened" asks what is so now, and a wait would not see that.
  if (words.has('if') && words.has('have|already, there be')) return undefined;
  if (words.lead(TELL)) return meaningOf(words, CONDITIONS);
  if (words.lead(WAIT)) return meaningOf(words, AWAITED);
  const rest = words.cut(WHEN);
  if (!rest) return actions(words);
  const [wait] = meaningOf(rest, CONDITIONS) ?? [];
  if (words.words.length > 0) {
    const [deed, another] = actions(words) ?? [];
    return wait && deed && !another ? waitFirst(wait, deed) : undefined;
  }
  // Without a comma, what is to be done begins at one of the verbs.
  for (let at = 1; at < Math.min(rest.words.length, MOST_TRIED); at++) {
    const first =
      rest.slice(at).orders(`${VERB}, please|can|could`) &&
      meaningOf(rest.slice(0, at), CONDITIONS);
    const deeds = first && actions(rest.slice(at));
    if (deeds) return [...first, ...deeds];
  }
  return wait && (isLast ? [wait, { question: 'What should I do then?', lead: ',' }] : [wait]);
}

/** In "Share a.png, once the contract arrives.", the condition holds for the clause before it. */
function withConditions(clauses: readonly Clause[]): Clause[] {
  return clauses.filter(({ words, joint }, index) => {
    const next = clauses[index + 1];
    const leadsOn = next?.joint.has('then')
      ? !next.isApart
      : next?.joint.is('#Comma|-|:') || next?.joint.isRead;
    const isAfter = index > 0 && joint.is('#Comma') && words.starts(WHEN) && !leadsOn;
    const trails = isAfter && meaningOf(words.slice(1), CONDITIONS);
    if (trails) clauses[index - 1]!.words.words.push(...words.words);
    return !trails;
  });
}

function written(clauses: readonly Clause[]): string {
  const words = clauses.flatMap(({ joint, words }) => [...joint.words, ...words.words]);
  return words.map(({ text }) => text).join('');
}

/** Every word of the text ends up in a step, a remark, `unknown` or the gap, apart from courtesies. */
export function parseRequest(text: string): ParsedRequest {
  const parsed: ParsedRequest & { remarks: string[] } = { steps: [], unknown: [], remarks: [] };
  const meaningful = clausesOf(text, THINGS, opens).filter(({ words }) => !plainly(words).isRead);
  const clauses = withConditions(meaningful);
  let mentioned: Target | undefined;
  for (const [index, clause] of clauses.entries()) {
    if (parsed.unknown.length === MAX_STEPS || parsed.steps.length > MAX_STEPS) break;
    const words = plainly(clause.words);
    const meanings = read(words, index === clauses.length - 1);
    const isRead = meanings?.every((meaning) => {
      if ('question' in meaning) {
        const before = `${written([...clauses.slice(0, index), { ...clause, words }])} ${meaning.lead} `;
        const after = written(clauses.slice(index + 1));
        return (parsed.gap ??= { question: meaning.question, before, after });
      }
      // In "a.png is too big, so resize it", the remark says what "it" is.
      const isIt = mentioned && 'target' in meaning && meaning.target?.is === 'pronoun';
      const commands = following(parsed.steps, isIt ? { ...meaning, target: mentioned! } : meaning);
      parsed.steps.push(...(commands ?? []).map((command) => ({ ...command, said: words.text })));
      mentioned = undefined;
      return commands ?? parsed.gap;
    });
    const isReason = clause.joint.has('because') || clauses[index + 1]?.joint.has('so');
    if (
      !meanings &&
      (isBackground(words, isReason) || (clause.joint.has('so') && isPurpose(words)))
    ) {
      parsed.remarks.push(words.text);
      const [name, another] = words.words.filter(({ names }) => names.includes('#File'));
      mentioned = name && !another ? { is: 'names', names: [name.text.trim()] } : undefined;
    } else if (!isRead) parsed.unknown.push(words.text);
  }
  if (parsed.steps.length === 0 && !parsed.gap) parsed.unknown.push(...parsed.remarks);
  return parsed;
}
