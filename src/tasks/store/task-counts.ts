import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';

const MERGE_EVERY_MS = 60_000;

const KEY = 'owner, read_scope, state, agent';

const MERGE: Statement = {
  name: 'task-counts.merge',
  text: `
    WITH ended AS (
      DELETE FROM errand.task_counts WHERE (${KEY}, backend) IN (
        SELECT ${KEY}, backend FROM errand.task_counts
        WHERE backend <> 0 AND backend <> ALL(ARRAY(SELECT pid FROM pg_stat_activity))
          AND (SELECT pg_try_advisory_xact_lock(hashtext('errand.task_counts')))
        LIMIT 10000 FOR UPDATE SKIP LOCKED)
      RETURNING *
    )
    INSERT INTO errand.task_counts AS counts (${KEY}, backend, account_id, tasks)
    SELECT ${KEY}, 0, account_id, sum(tasks) FROM ended
    GROUP BY ${KEY}, account_id
    ON CONFLICT (${KEY}, backend)
    DO UPDATE SET tasks = counts.tasks + excluded.tasks`,
};

/**
 * Triggers keep the number of tasks of each owner, agent and state, in one row for each database
 * session. This folds the rows of sessions that have ended into one.
 */
@Injectable()
export class TaskCounts {
  constructor(private readonly database: Database) {}

  @SweepEvery(MERGE_EVERY_MS)
  async merge(): Promise<void> {
    await this.database.query(MERGE);
  }
}
