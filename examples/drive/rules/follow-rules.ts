import { Refusal } from 'errand-a2a';
import { asBackground, notUnderstood } from '../../shared/reading/understand.js';
import { type Assignment, MOST_TRIES, unsettled } from '../agent/assignment.js';
import { READ, WRITE } from '../store/drives.js';
import { quote } from '../store/names.js';
import { ABILITIES, HELP } from './abilities.js';
import { carryOut } from './carry-out.js';
import type { Command, Step } from './command.js';
import { type ParsedRequest, parseRequest } from './parse-request.js';

const MAX_STEPS = 20;
const GAVE_UP = 'I could not tell from the answers, so I did nothing.';
const FREE: readonly Command['do'][] = ['help', 'tell'];
const READING: readonly Command['do'][] = ['listFiles', 'listFolders', 'readNotes', 'awaitImage'];
const LOOKING: readonly Command['do'][] = [...FREE, ...READING, 'listLinks', 'showLink'];

/** Answers a request without a model. Nothing is done unless all of it is understood and allowed. */
export async function followRules(assignment: Assignment): Promise<string> {
  const { steps, unknown, remarks } = await readRequest(assignment);
  if (unknown.length > 0) {
    const message = notUnderstood(unknown, ABILITIES);
    throw new Refusal('NOT_UNDERSTOOD', message, { reject: true });
  }
  if (steps.length > MAX_STEPS) {
    const message = `Ask for at most ${MAX_STEPS} things at once. I have done nothing.`;
    throw new Refusal('TOO_MANY', message, { reject: true });
  }
  for (const step of steps) {
    if (!FREE.includes(step.do)) assignment.require(READING.includes(step.do) ? READ : WRITE);
  }
  assignment.needsFullNames = steps.some((step) => !LOOKING.includes(step.do));

  for (const [index, step] of steps.entries()) {
    try {
      await carryOut(step, assignment);
    } catch (error) {
      throw error instanceof Refusal ? withRest(error, steps.slice(index + 1)) : error;
    }
    if ('recipient' in step && step.recipient) {
      assignment.report.push(`I send no messages, so pass that on to ${step.recipient} yourself.`);
    }
  }
  return [...assignment.report, ...asBackground(remarks)].join('\n') || HELP;
}

/** Asks for each thing that the request lacks, and reads it again with the answer in its place. */
async function readRequest(assignment: Assignment): Promise<ParsedRequest> {
  // As a step, so that a task which wakes after the rules have changed keeps its plan.
  const read = (text: string): Promise<ParsedRequest> =>
    assignment.task.step('read the request', () => parseRequest(text));
  let request = await read(assignment.task.text);
  for (let tries = 0, apology = ''; request.gap && request.unknown.length === 0; tries++) {
    if (tries === MOST_TRIES) throw unsettled(GAVE_UP);
    const { missing, before, after = '' } = request.gap;
    const answer = await assignment.askFor(apology + missing);
    answer.lead('call|name it, called|named|to|into|in|as, make it, move|put it|them to|into|in');
    const again = await read(before + answer.text + after);
    const isRead = again.unknown.length === 0;
    apology = isRead ? '' : 'I could not tell from that answer. Put a name in quotes. ';
    if (isRead) request = again;
  }
  return request;
}

function withRest(refusal: Refusal, rest: readonly Step[]): Refusal {
  const left = new Set(rest.map(({ said }) => quote(said)));
  if (left.size === 0) return refusal;
  const message = `${refusal.message}\nSo this was not done: ${[...left].join(', ')}.`;
  return new Refusal(refusal.reason, message, refusal.facts);
}
