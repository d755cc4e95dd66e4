import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import type { TaskHead } from '../model/task-head.js';

// A replica that has lost a task changes nothing that the task's next replica has written.
const SAVE: Statement = {
  name: 'slow-steps.save',
  text: `
    WITH lists AS (
      SELECT * FROM json_to_recordset($1) AS (task_id uuid, attempt int, steps text)
    ), over AS (
      DELETE FROM errand.slow_steps s USING lists l
      WHERE s.task_id = ANY($2::uuid[]) AND s.task_id = l.task_id AND l.steps IS NULL
        AND s.attempt <= l.attempt
    )
    INSERT INTO errand.slow_steps AS s SELECT * FROM lists
    WHERE steps IS NOT NULL AND task_id = ANY(ARRAY(
      SELECT id FROM errand.tasks WHERE id = ANY($2) FOR KEY SHARE SKIP LOCKED))
    ON CONFLICT (task_id) DO UPDATE SET attempt = excluded.attempt, steps = excluded.steps
    WHERE s.attempt <= excluded.attempt`,
};

const READ: Statement = {
  name: 'slow-steps.read',
  text: 'SELECT steps FROM errand.slow_steps WHERE task_id = $1 AND attempt = $2',
};

/** A step that is in flight, and since when its present attempt has been. */
export interface SlowStep {
  readonly key: string;
  readonly since: number;
}

/** One task's slow steps. None takes back those that it had. */
export interface SlowStepList {
  readonly task: Pick<TaskHead, 'id' | 'attempt'>;
  readonly steps: SlowStep[];
}

/** The steps that have been running for a while, so that any replica can show them. */
@Injectable()
export class SlowSteps {
  constructor(private readonly database: Database) {}

  async save(lists: readonly SlowStepList[]): Promise<void> {
    const rows = lists.map(({ task, steps }) => ({
      task_id: task.id,
      attempt: task.attempt,
      steps: steps.length > 0 ? JSON.stringify(steps) : null,
    }));
    await this.database.query(SAVE, [JSON.stringify(rows), lists.map(({ task }) => task.id)]);
  }

  /** Those of the task's present run. The list is a moment behind, so a step in it may have ended. */
  async of({ id, attempt, phase }: TaskHead): Promise<SlowStep[]> {
    if (phase !== 'running') return [];
    const [row] = await this.database.query<{ steps: string }>(READ, [id, attempt]);
    return row ? (JSON.parse(row.steps) as SlowStep[]) : [];
  }
}
