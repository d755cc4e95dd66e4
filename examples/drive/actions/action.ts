import { MAX_NAME_LENGTH, oneLine, Refusal } from 'errand-a2a';
import { z, type ZodObject } from 'zod';
import { IMAGE_FORMATS } from '../store/drive.entities.js';
import type { Drive, READ, WRITE } from '../store/drives.js';
import { MAX_SIDE } from '../store/renditions.js';
import { BATCH } from '../store/table.js';
import type { ExposureView } from '../store/views.js';
import type { Subject } from './subject.js';

/** One thing that can be done to a drive at once. The agent and MCP offer the same actions. */
export interface Action<Input extends ZodObject, Output extends object> {
  readonly name: string;
  readonly description: string;
  readonly scope: typeof READ | typeof WRITE;
  /** It changes nothing, so part of a file's name is enough if only one file has it. */
  readonly onlyLooks?: true;
  readonly input: Input;
  run(drive: Drive, input: z.output<Input>, taskId?: string): Promise<Output>;
  /** The outcome in words, one line to an entry. */
  say(output: Output): string[];
  /** The links that it closed, and what stays open all the same. */
  leavesOpen?(output: Output): { closed: string[]; open: ExposureView[] };
  /** What "it" means afterwards. */
  about(output: Output): Subject;
}

/** Declares an action, with its types taken from its schema and from `run`. */
export function action<Input extends ZodObject, Output extends object>(
  definition: Action<Input, Output>,
): Action<Input, Output> {
  return definition;
}

/** Checks input that has not been through the action's schema yet. */
export function inputFor<Input extends ZodObject>(
  { input }: { readonly input: Input },
  given: unknown,
): z.output<Input> {
  const parsed = input.safeParse(given);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new Refusal('INVALID_INPUT', `That cannot be done. ${causes.join('; ')}.`);
}

export const name = z
  .string()
  .overwrite(oneLine)
  .min(1)
  .max(2 * MAX_NAME_LENGTH);
export const newName = name.max(MAX_NAME_LENGTH);
const fileReference = name.describe("A file's id, or its full name");
export const fileReferences = z.array(fileReference).min(1).max(BATCH);
export const folderReference = newName.describe("A folder's name or id");
const pageToken = name.optional().describe('The nextPageToken of the page before');
export const paged = z.object({ pageToken });

const side = z.int().min(1).max(MAX_SIDE).optional();
export const shapeSchema = z.object({
  width: side,
  height: side,
  format: z.enum(IMAGE_FORMATS).optional(),
});

export type Paged = z.output<typeof paged>;
export type ById = { id: string };
