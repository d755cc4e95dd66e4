import type { Clause } from '../../shared/reading/clauses.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { inWording, isRemark } from '../../shared/reading/understand.js';
import { clausesIn, plain } from './clauses.js';
import type { Gap, Meaning, Step, Target } from './command.js';
import { readClause } from './read-clause.js';
import { isBackground } from './remarks.js';
import { addStep } from './sequence.js';
import { type Found, SLOTS } from './slots.js';
import { NOTES, WHEN } from './vocabulary.js';

export const MAX_STEPS = 20;

/** A request as steps in the order to take them, and the clauses that were not understood. */
export interface ParsedRequest {
  readonly steps: Step[];
  readonly unknown: string[];
  readonly remarks?: string[];
  /** The first thing that is missing, with all of the request on either side of it. */
  gap?: Gap;
}

/** Every word of the text ends up in a step, a remark, `unknown` or the gap, but for courtesies. */
export function parseRequest(text: string): ParsedRequest {
  const parsed: ParsedRequest & { remarks: string[] } = { steps: [], unknown: [], remarks: [] };
  const { steps, unknown, remarks } = parsed;
  const clauses = clausesIn(text);
  let remark: Phrase | undefined;
  for (const [index, clause] of clauses.entries()) {
    if (unknown.length === MAX_STEPS || steps.length > MAX_STEPS) break;
    const words = plain(clause.words);
    const next = clauses[index + 1];
    const { meanings = [], reason } = readClause(words);
    if (reason) remarks.push(reason.text);
    if (meanings.length === 0) {
      (isAside(clause, next, steps.at(-1)) ? remarks : unknown).push(words.text);
      remark = words;
    }
    if (!next && meanings.length === 1 && words.starts(WHEN)) {
      meanings.push({ question: 'What should I do then?', before: `${words.text} ,`, after: '' });
    }
    for (const meaning of meanings) {
      if ('question' in meaning) {
        parsed.gap ??= amid(clauses, index, meaning);
        continue;
      }
      const meant = remark ? afterRemark(meaning, words, remark) : meaning;
      const isAdded = meant && addStep(steps, meant, words);
      // What follows a part that is missing or unknown may make sense once that is mended.
      if (!isAdded && !parsed.gap && unknown.length === 0) unknown.push(words.text);
      remark = undefined;
    }
  }
  if (steps.length === 0 && !parsed.gap) unknown.push(...remarks);
  return parsed;
}

/** Before "so" or after "because", even a wish or a date is only a reason. */
function isAside({ words, joint }: Clause, next?: Clause, before?: Step): boolean {
  const isReason = joint.has('because') || next?.joint.has('so');
  if (isReason && isRemark(plain(words), true)) return true;
  return [plain(words), words].some((each) =>
    isBackground(each, isReason ? undefined : before?.do),
  );
}

/** In "a.png is too big, so resize it", the remark says what "it" is. */
function afterRemark(
  meaning: Exclude<Meaning, Gap>,
  said: Phrase,
  remark: Phrase,
): typeof meaning | undefined {
  if (meaning.do === 'requestSame') {
    const { title }: Found = inWording(remark, 'i|we be still? missing {title}', SLOTS) ?? {};
    return title ? { do: 'request', title, recipient: meaning.recipient } : undefined;
  }
  if (!('target' in meaning) || meaning.target?.is !== 'pronoun') return meaning;
  const files = remark.words.filter(({ names }) => names.includes('#File'));
  const names = files.map(({ text }) => text.trim());
  const target: Target = names.length === 1 ? { is: 'names', names } : meaning.target;
  const isAnyLink = meaning.do === 'share' && said.has('a|the link');
  if (isAnyLink && remark.has(`for review|${NOTES}`)) return { do: 'review', target };
  // After other talk of notes, "a link" may be of either kind.
  return isAnyLink && remark.has(`${NOTES}|review|think`) ? undefined : { ...meaning, target };
}

/** A gap in one clause, as a gap in the whole request. */
function amid(clauses: readonly Clause[], index: number, { question, before, after }: Gap): Gap {
  const written = (some: readonly Clause[]): string =>
    some.map(({ joint, words }) => `${joint.text || '\n'} ${words.text} `).join('');
  const start = `${written(clauses.slice(0, index))}\n${before} `;
  return { question, before: start, after: ` ${after} ${written(clauses.slice(index + 1))}` };
}
