import { Refusal, type EarlierTask } from 'errand-a2a';
import { asBackground, notUnderstood } from '../../shared/reading/understand.js';
import { MAX_BATCH, tally } from '../editing/commands.js';
import type { EditRun } from '../editing/edit-run.js';
import { timecode } from '../timeline/timeline.js';
import { readBrief } from './read-brief.js';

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

/** Nothing is applied unless all of the brief is understood. */
export async function followRules(
  run: EditRun,
  brief: string,
  earlier: readonly EarlierTask[],
): Promise<string> {
  const earlierBrief = earlier.map(({ asked }) => asked).join('\n') || undefined;
  const { batches, lost, missing, remarks } = readBrief(brief, earlierBrief);
  if (batches.flat().length > MAX_BATCH) {
    const message = `A brief has up to ${MAX_BATCH} commands. I did nothing.`;
    throw new Refusal('TOO_MANY_COMMANDS', message);
  }
  if (lost.length + missing.length + batches.length === 0) lost.push(brief);
  if (lost.length > 0) throw new Refusal('NOT_UNDERSTOOD', notUnderstood(lost, ABILITIES));
  if (missing.length > 0) {
    throw new Refusal('NOT_UNDERSTOOD', `${missing.slice(0, 3).join(' ')} I have done nothing.`);
  }
  for (const batch of batches) await run.apply(batch);
  const notes = [...run.outcomes.map(({ note }) => note), ...asBackground(remarks)].join(' ');
  if (tally(run.outcomes).applied === 0) return notes;
  const { seconds } = await run.overview();
  return `${notes} The video is ${timecode(seconds * 1000)} long.`;
}
