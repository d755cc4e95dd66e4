import { A2aError } from '../../protocol/errors.js';
import type { LogEvent } from '../model/log-event.js';
import type { TaskHead } from '../model/task-head.js';
import { TaskProjection, type TaskShape } from '../model/task-projection.js';

/** The driver reads a value as one string, and ends the process at one that is twice this long. */
const MAX_VIEW_MB = 256;
export const MAX_VIEW_BYTES = MAX_VIEW_MB * 1e6;

/** A task's row with the segments of its log that hold messages or artifacts. */
export interface TaskView extends Pick<TaskHead, 'id' | 'contextId' | 'status' | 'metadata'> {
  /** Their size instead, if that is over the allowance. */
  log: LogEvent[][] | null | number;
}

/** The columns of `errand.tasks t` that make a {@link TaskView}, given two SQL booleans and a size. */
export function viewColumns(
  messages: string,
  artifacts: string,
  allowance: string = String(MAX_VIEW_BYTES),
): string {
  return `
    t.id, t.context_id AS "contextId", t.status, t.metadata,
    (SELECT CASE WHEN max(total) > ${allowance} THEN to_json(max(total))
      ELSE json_agg(events) FILTER (WHERE total <= ${allowance}) END
    FROM (
      SELECT events, sum(size) OVER () AS total FROM errand.task_log
      WHERE task_id = t.id AND (${messages} OR ${artifacts})
        AND (has_messages AND ${messages} OR has_artifacts AND ${artifacts})
      ORDER BY seq
    ) segments) AS log`;
}

/** The values for the two booleans of {@link viewColumns}. */
export function wanted(shape: TaskShape): [messages: boolean, artifacts: boolean] {
  return [shape.historyLength !== 0, shape.includeArtifacts !== false];
}

/** The size of a view's log, if a larger allowance would bring it, and otherwise 0. */
export function withheld({ log }: TaskView): number {
  return typeof log === 'number' && log <= MAX_VIEW_BYTES ? log : 0;
}

export function project(view: TaskView): TaskProjection {
  if (typeof view.log === 'number') {
    throw new A2aError(
      'UNSUPPORTED_OPERATION',
      `The task holds over ${MAX_VIEW_MB} MB, which is too much for one answer. Subscribe to it ` +
        'with Last-Event-ID: 1, or list it with historyLength 0.',
      { metadata: { taskId: view.id } },
    );
  }
  const projection = new TaskProjection(view.id, view.contextId);
  view.log?.forEach((events) => projection.apply(events));
  // The view skips segments that hold nothing but a status, so the row has the last word.
  projection.status = view.status;
  projection.metadata = view.metadata;
  return projection;
}
