import { plain } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { readRequest } from '../../shared/reading/read-request.js';
import type { Gap, Step } from './command.js';
import { GRAMMAR, type Read } from './grammar.js';
import { addStep } from './sequence.js';
import { WHEN } from './vocabulary.js';

/** As many as twenty steps of the greatest length have. It bounds the time that reading takes. */
const MOST_WORDS = 600;
const OBJECT = '#Preposition|to|#File|folder|files|links';
const AFTER_THAT = /\w (?:then|after that|afterwards)(?:[.,!?]|$)/i;
const AT_ONCE = 'now|immediately, right|straight away';

/** A request as steps in the order to take them, and the clauses that were not understood. */
export interface ParsedRequest {
  readonly steps: Step[];
  readonly unknown: string[];
  readonly remarks?: string[];
  /** The first thing that is missing, with all of the request on either side of it. */
  readonly gap?: Gap;
}

/** Every word of the text ends up in a step, a remark, `unknown` or the gap, but for courtesies. */
export function parseRequest(text: string): ParsedRequest {
  if (text.split(/\s+/).length > MOST_WORDS) return { steps: [], unknown: [text] };
  const [steps, unknown, remarks]: [Step[], string[], string[]] = [[], [], []];
  const parts = withTrailingConditions(readRequest(text, GRAMMAR));
  let gap: Gap | undefined;
  for (const [at, part] of parts.entries()) {
    const [said, meaning] = [plain(part.words), part.meaning];
    if (part.isRemark) remarks.push(said.text);
    else if (!meaning || isOutOfPlace(part, steps)) unknown.push(said.text);
    else if ('missing' in meaning) gap ??= amid(parts, at, meaning);
    else if (meaning.length === 1 && said.starts(WHEN) && !parts[at + 1]) {
      gap ??= amid(parts, at, { missing: 'What should I do then?', before: `${said.text} ,` });
    } else {
      const isAdded = meaning.every((each) => addStep(steps, each, said));
      // What follows a part that is missing or unknown may make sense once that is mended.
      if (!isAdded && !gap && unknown.length === 0) unknown.push(said.text);
    }
  }
  // In "Mia is checking it. Share it after that", the remark is a condition.
  if ((steps.length === 0 && !gap) || AFTER_THAT.test(text)) unknown.push(...remarks);
  return { steps, unknown, remarks, gap };
}

/** Whether what joins a part to the steps before it may change what it means, or when it is due. */
function isOutOfPlace({ words, joint, borrowed }: Read, steps: readonly Step[]): boolean {
  // In "share a.pdf with Bob and sing", the last word is no second file.
  if (borrowed) return !words.has(OBJECT) || words.starts('#Infinitive #File');
  if (steps.some((step) => step.do.startsWith('await')) && words.has(AT_ONCE)) return true;
  // "Has Tom opened it? Then revoke it" sets a condition.
  if (steps.at(-1)?.do === 'listLinks' && /\?.*(?:then|so)/i.test(joint.text)) return true;
  return steps.length > 0 && (joint.has('but') || words.starts('please? first'));
}

/** In "Share a.png, once the contract arrives.", the condition holds for the clause before it. */
function withTrailingConditions(parts: Read[]): Read[] {
  const trails = (at: number): boolean => {
    const [part, next] = [parts[at], parts[at + 1]];
    const leadsOn = next && !next.isApart && !next.joint.has('and');
    return at > 0 && !leadsOn && !!part?.joint.is('#Comma') && part.words.starts(WHEN);
  };
  return parts.flatMap((part, at) => {
    if (!trails(at + 1)) return trails(at) ? [] : part;
    const words = Phrase.of(part.words, parts[at + 1]!.words);
    return { ...part, words, meaning: GRAMMAR.read(plain(words)), isRemark: false };
  });
}

/** A gap in one clause, as a gap in the whole request. */
function amid(parts: readonly Read[], at: number, { missing, before, after = '' }: Gap): Gap {
  const written = parts.map(({ joint, words }) => `${joint.text || '\n'} ${words.text} `);
  const [start, end] = [written.slice(0, at).join(''), written.slice(at + 1).join('')];
  return { missing, before: `${start}\n${before} `, after: ` ${after} ${end}` };
}
