import { IsNull, Not, type EntityManager } from 'typeorm';
import { append } from '../timeline/timeline.js';
import { Batch, type FullProject } from '../video.entities.js';
import type { Edit, ReadyCommand } from './commands.js';

/** The latest task's batches that can be taken back. Recordings that were uploaded since stay. */
export async function findUndo(
  manager: EntityManager,
  { id: projectId, media }: FullProject,
  batch: readonly ReadyCommand[],
): Promise<{ batchIds: string[]; edit: Edit } | undefined> {
  if (!batch.some(({ command }) => command.command === 'undo')) return undefined;
  const where = { projectId, before: Not(IsNull()) };
  const latest = await manager.findOne(Batch, { where, order: { id: 'DESC' } });
  if (!latest) return undefined;
  const batches = await manager.find(Batch, {
    select: { id: true, outcomes: true, before: true },
    where: { ...where, taskId: latest.taskId },
    order: { id: 'ASC' },
  });
  const { timeline, uploads } = batches[0]!.before!;
  const undone = batches.flatMap(({ outcomes }) => outcomes.filter(({ applied }) => applied));
  const note = `Undid this: ${undone.map(({ note }) => note).join(' ')}`;
  const edit = { ...media.slice(uploads).reduce(append, timeline), note };
  return { batchIds: batches.map(({ id }) => id), edit };
}

/** A batch's notes quote the brief, so they go with their task. No undo then reaches past it. */
export async function forgetBatches(
  manager: EntityManager,
  taskIds: readonly string[],
): Promise<void> {
  await manager.query(
    `WITH gone AS (DELETE FROM video.batches WHERE task_id = ANY($1) RETURNING id, project_id)
     UPDATE video.batches SET before = NULL FROM gone
     WHERE batches.project_id = gone.project_id AND batches.id < gone.id AND task_id <> ALL($1)`,
    [taskIds],
  );
}
