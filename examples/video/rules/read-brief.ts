import { isDeepStrictEqual } from 'node:util';
import { clausesOf, plainly } from '../../shared/reading/clauses.js';
import { isRemark } from '../../shared/reading/understand.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import type { Command } from '../editing/commands.js';
import { opens, requestIn, type Request } from './requests.js';
import { THINGS } from './things.js';

/** What the agent lists when it does not understand. The tests read each example. */
export const ABILITIES = [
  'cut silences: "Cut the silences"',
  'trim: "Remove the first 5 seconds", "Remove 0:10 to 0:20" or "Keep only 0:10 to 0:20"',
  'change the speed: "Speed it up 1.5x" or "Slow down the last 10 seconds to half speed"',
  'change the volume: "Set the volume to 80%" or "Mute 0:10 to 0:20"',
  'reframe: "Make it vertical" or "Reframe to 1:1 with bars"',
  'add a title: "Add the title \'Launch day\' for 5 seconds"',
  'add plain, bold, yellow or boxed captions: "Add bold captions" or "Make the captions bigger"',
  'take edits back: "Undo that", "Remove the captions", "Remove the titles" or "Start over"',
];

/** Twice in a row, as in "no more pauses, cut them all", these are one request. */
const SAID_TWICE = ['cut_silences', 'reframe', 'remove'];
const MAX_LOST = 10;
const IN_TURN = 'next|finally|afterwards, after that';
const UNDO_FIRST = '"Undo that" first, if it is to replace the last edit';
/** Clauses that ask for no edit: "leave the sound as it is", "edit it as follows". */
const NO_EDIT = `do not change|touch the audio|sound|volume|speed, leave [the audio|sound|volume|speed|rest, everything else] [alone|unchanged|untouched, as it? be],
  edit [it|this, the|my video|project] [as follows, like this], go through the whole? video, tidy|clean|tighten it|this up`;
const AGAIN = `do|apply|make? the same thing|edit? again|here?, do? that|it again, repeat that,
  do|apply? the same thing|edit? as|to|for|on|with before|this one|project|video?`;

/** A brief as commands. "Then" starts a batch, whose times refer to the result of the one before. */
export interface Reading {
  readonly batches: Command[][];
  /** The first parts that were not understood. */
  readonly lost: string[];
  /** What must be added to the parts that were. */
  readonly missing: string[];
  /** The parts that only give a reason. */
  readonly remarks: string[];
}

/** Whether the command overwrites a setting, and so takes the place of what was there. */
function replaces(command: Command): boolean {
  if ('factor' in command) return !command.relative && !command.ranges;
  if (command.command === 'add_captions')
    return !!(command.style ?? command.language ?? command.file);
  return command.command === 'reframe' || (command.command === 'add_title' && !!command.reword);
}

/** Adds a command to its batch, or to an earlier command there if that is what it speaks of. */
function add(batch: Command[], command: Command, words: Phrase, before?: Phrase): void {
  const last = batch.at(-1);
  const kept = batch.find((each) => 'mode' in each && each.mode === 'keep');
  const complains = !('text' in command) && before?.has('too');
  const styles =
    'restyle' in command && command.restyle && last && !('style' in last && last.style);
  if (kept && 'mode' in kept && 'mode' in command && words.has('keep')) {
    // "Keep this and keep that" keeps both. Apart, each would cut what the other keeps.
    kept.ranges.push(...command.ranges);
  } else if (last?.command === command.command && (complains || styles)) {
    // After "it is too slow" or "add captions", the next request may say how.
    const given = Object.entries(command).filter(
      ([key, value]) => value !== undefined && key !== 'restyle',
    );
    Object.assign(last, Object.fromEntries(given));
  } else if (!SAID_TWICE.includes(command.command) || !isDeepStrictEqual(last, command)) {
    batch.push(command);
  }
}

/** Reads a brief from left to right. `earlier` is the brief that "do the same" refers to. */
export function readBrief(brief: string, earlier?: string): Reading {
  const { batches, lost, missing, remarks }: Reading = {
    batches: [[]],
    lost: [],
    missing: [],
    remarks: [],
  };
  let before: Request | undefined;
  const clauses = clausesOf(brief, THINGS, opens);
  for (const [index, clause] of clauses.entries()) {
    if (lost.length === MAX_LOST) break;
    if (clause.joint.has('then') || clause.words.starts(IN_TURN)) batches.push([]);
    const words = plainly(clause.words);
    if ((words.starts('just|first #Verb') && !words.starts('just give me')) || words.is('first'))
      words.lead('just|first');
    if (words.isRead || words.is(NO_EDIT)) continue;
    if (earlier !== undefined && words.is(AGAIN)) {
      const repeated = readBrief(earlier);
      batches.push(...repeated.batches);
      lost.push(...repeated.lost);
      missing.push(...repeated.missing);
      continue;
    }
    const instead = words.trail('instead') ?? words.lead('instead');
    const request = requestIn(words, clause, before);
    const { meaning } = request;
    const lacks = (what: string): number =>
      missing.push(`For "${clause.words.text}", say ${what}.`);
    // After "so" or "because", even a wish is only a reason.
    const isPurpose =
      clause.joint.has('so|because') &&
      words.starts('that? i|we|it|they|people|viewers|nothing|the') &&
      !words.has('you|should|must');
    if (!meaning)
      (isPurpose || isRemark(words, clauses[index + 1]?.joint.has('so')) ? remarks : lost).push(
        clause.words.text,
      );
    else if ('missing' in meaning) lacks(meaning.missing);
    else if (meaning.command === 'undo') batches.push([meaning], []);
    else if (instead && !replaces(meaning) && !before?.words.has('undo|revert')) lacks(UNDO_FIRST);
    else add(batches.at(-1)!, meaning, words, before?.words);
    before = request;
  }
  return { batches: batches.filter((batch) => batch.length > 0), lost, missing, remarks };
}
