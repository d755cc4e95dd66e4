import { z } from 'zod';
import { ASPECTS, CAPTION_STYLES, type Selection, type Timeline } from '../timeline/timeline.js';
import type { CommandOutcome, Footage } from '../video.entities.js';
import type { Playback } from '../timeline/playback.js';

/** Keeps a batch's closing message readable, and its transaction short. */
export const MAX_BATCH = 50;

export const TITLE_SECONDS = 3;

const range = z.object({
  start: z.number().optional().describe('Seconds. Negative counts from the end. Default: 0'),
  end: z.number().optional().describe('Seconds. Negative counts from the end. Default: the end'),
});
const ranges = z.array(range).min(1).max(500);

const adjustment = {
  factor: z.number(),
  relative: z.boolean().optional().describe('Multiplies the present value in place of setting it'),
  ranges: ranges.optional().describe('Default: the whole video'),
};

/** All that can be done to a timeline. A model and the agent's rules both speak in these. */
export const commandSchema = z.discriminatedUnion('command', [
  z.object({
    command: z.literal('cut_silences'),
    minSeconds: z.number().optional().describe('The shortest pause to cut. Default: 0.5'),
  }),
  z.object({ command: z.literal('trim'), mode: z.enum(['remove', 'keep']), ranges }),
  z.object({ command: z.literal('change_speed'), ...adjustment }),
  z.object({ command: z.literal('change_volume'), ...adjustment }),
  z.object({
    command: z.literal('reframe'),
    aspect: z.enum(ASPECTS),
    fit: z.enum(['crop', 'pad']).optional().describe('Default: crop to the centre'),
  }),
  z.object({
    command: z.literal('add_title'),
    text: z.string(),
    reword: z.boolean().optional().describe("Changes only the words of the video's one title"),
    at: z.number().optional().describe('Seconds. Negative counts from the end. Default: 0'),
    seconds: z
      .number()
      .positive()
      .optional()
      .describe(`How long it shows. Default: ${TITLE_SECONDS}`),
  }),
  z.object({
    command: z.literal('add_captions'),
    style: z.enum(CAPTION_STYLES).optional(),
    size: z.enum(['larger', 'smaller']).optional().describe('By a quarter of what it is'),
    restyle: z.boolean().optional().describe('Keeps the words of the captions that are there'),
    language: z
      .string()
      .optional()
      .describe('Its English name. Picks a file; nothing is translated'),
    file: z.string().optional().describe("A subtitle file's name. Default: the recording's own"),
  }),
  z.object({ command: z.literal('remove'), what: z.enum(['captions', 'titles', 'edits']) }),
  z.object({ command: z.literal('undo') }).describe('Takes back the last brief'),
]);

export type Command = z.output<typeof commandSchema>;
export type CommandOf<Name extends Command['command']> = Extract<Command, { command: Name }>;
export type Range = z.output<typeof range>;

export function tally(outcomes: readonly CommandOutcome[]): { applied: number; attempted: number } {
  return { applied: outcomes.filter(({ applied }) => applied).length, attempted: outcomes.length };
}

/** What had to be found out for a command before its batch could be applied. */
export interface Findings {
  readonly silences?: Selection;
  /** Why it could not be found out. */
  readonly problem?: string;
  /** A sentence that the caller should hear even if the command is applied. */
  readonly caveat?: string;
}

/** A command, with what was found out for it. */
export type ReadyCommand = Findings & { readonly command: Command };

/** What a command works with. The timeline is as the batch's earlier commands have left it. */
export interface Bench extends Footage, Findings {
  /** The video as it was before the batch, which is what the times in a command refer to. */
  readonly before: Playback;
  /** The edit that takes back the latest task, if there is one. */
  readonly undo?: Edit;
}

/** What a command changes in the timeline, and the sentence that says so. */
export interface Edit extends Partial<Timeline> {
  readonly note: string;
}

/** Thrown by a command that cannot be applied. The message completes "Could not …: ". */
export class NotApplicable extends Error {}
