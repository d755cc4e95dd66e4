import type { TaskContext } from 'errand-a2a';
import type { EntityManager } from 'typeorm';
import { z } from 'zod';
import { counted } from '../../shared/counted.js';
import { tool } from '../../shared/planning/tool.js';
import { toMediaView } from '../projects/project.views.js';
import type { Projects } from '../projects/projects.service.js';
import { Playback } from '../timeline/playback.js';
import { Batch, type CommandOutcome } from '../video.entities.js';
import { applyBatch } from './apply-batch.js';
import { commandSchema, MAX_BATCH, tally, type Command, type ReadyCommand } from './commands.js';
import type { Listener } from './listener.js';
import { findUndo } from './undo.js';

/** The credits for a batch that changes the project. One that changes nothing is free. */
export const BATCH_COST = 5;

/** One task's work on its project, which is its context. A replay builds it again from its steps. */
export class EditRun {
  readonly outcomes: CommandOutcome[] = [];

  constructor(
    private readonly task: TaskContext,
    private readonly projects: Projects,
    private readonly listener: Listener,
  ) {}

  async apply(commands: readonly Command[]): Promise<CommandOutcome[]> {
    const { task } = this;
    const batch: ReadyCommand[] = [];
    for (const command of commands) {
      batch.push({ command, ...(await this.listener.prepare(task, command)) });
    }
    let outcomes = await task.step('rehearse', async () => {
      const project = await this.projects.ofTask(task);
      const undo = await findUndo(this.projects.pool, project, batch);
      return applyBatch({ ...project, undo: undo?.edit }, batch).outcomes;
    });
    if (outcomes.some(({ applied }) => applied)) {
      const options = { cost: BATCH_COST };
      outcomes = await task.transact('apply', (manager) => this.commit(manager, batch), options);
    }
    this.outcomes.push(...outcomes);
    const count = tally(this.outcomes);
    task.progress(`Applied ${count.applied} of ${counted(count.attempted, 'command')}.`, count);
    return outcomes;
  }

  /** The new timeline, its record and its charge commit together, or none of them does. */
  private async commit(manager: EntityManager, batch: ReadyCommand[]): Promise<CommandOutcome[]> {
    const project = await this.projects.ofTask(this.task, manager);
    const undo = await findUndo(manager, project, batch);
    const { timeline, outcomes } = applyBatch({ ...project, undo: undo?.edit }, batch);
    if (undo) await manager.update(Batch, undo.batchIds, { before: null });
    await this.projects.revise(manager, project, timeline);
    const before = undo ? null : { timeline: project.timeline, uploads: project.media.length };
    await manager.insert(Batch, { projectId: project.id, taskId: this.task.id, outcomes, before });
    return outcomes;
  }

  /** The project as a model is shown it, and as the closing message sums it up. */
  overview(): Promise<{ seconds: number; [more: string]: unknown }> {
    return this.task.step('look', async () => {
      const { timeline, media } = await this.projects.ofTask(this.task);
      const playback = new Playback(timeline);
      return {
        seconds: Math.round(playback.duration) / 1000,
        clips: timeline.clips.length,
        frame: timeline.frame,
        titles: playback.titles().map(({ start, text }) => ({ at: start / 1000, text })),
        captions: timeline.captions?.style ?? 'none',
        media: media.map(toMediaView),
      };
    });
  }
}

export const EDIT_TOOLS = [
  tool({
    name: 'describe_project',
    description: "Gives the video's length, frame, titles and captions, and the uploaded files.",
    input: z.object({}),
    run: (_input, run: EditRun) => run.overview(),
  }),
  tool({
    name: 'apply_edits',
    description:
      'Applies a batch of commands, and says what came of each. A batch costs credits, so put ' +
      'the whole brief in one where you can. Its times refer to the video as it was before it.',
    input: z
      .object({ commands: z.array(commandSchema).min(1).max(MAX_BATCH) })
      .refine(
        ({ commands }) =>
          commands.length === 1 || commands.every(({ command }) => command !== 'undo'),
        'An undo needs a batch of its own',
      ),
    run: async ({ commands }, run: EditRun) => ({ outcomes: await run.apply(commands) }),
  }),
];
