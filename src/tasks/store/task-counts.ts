import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';

const MERGE_SESSIONS_MS = 60_000;
const MERGE_TIMES_MS = 5000;
const SLOT = `'10 seconds'`;
const PAGE_SIZE = 10_000;

const KEY = 'owner, read_scope, state, agent';

const MERGE_SESSIONS: Statement = {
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

const dayOf = (time: string): string => `date_bin('1 day', ${time}, 'epoch')`;

const MERGE_TIMES: Statement = {
  name: 'task-times.merge',
  text: `
    WITH changes AS (
      DELETE FROM errand.task_time_changes WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM errand.task_time_changes
        WHERE (SELECT pg_try_advisory_xact_lock(hashtext('errand.task_times')))
        ORDER BY slot LIMIT ${PAGE_SIZE}))
      RETURNING *, ${dayOf('slot')} AS day
    ), merged AS (
      INSERT INTO errand.task_times AS times (${KEY}, whole_day, slot, tasks)
      SELECT ${KEY}, slot IS NULL, coalesce(slot, day), sum(tasks) FROM changes
      GROUP BY ${KEY}, GROUPING SETS (slot, day) HAVING sum(tasks) <> 0
      ON CONFLICT (${KEY}, whole_day, slot) DO UPDATE SET tasks = times.tasks + excluded.tasks
    )
    SELECT count(*)::int AS rows FROM changes`,
};

const DROP_EMPTY: Statement = {
  name: 'task-times.drop-empty',
  text: `
    DELETE FROM errand.task_times WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM errand.task_times WHERE tasks = 0 LIMIT ${2 * PAGE_SIZE} FOR UPDATE SKIP LOCKED))`,
};

/**
 * The SQL that counts the tasks of one range of the index with a status at or after `time`. It reads
 * only the tasks of that time's own slot. `inRange` tests a row `t` of the tasks or of their counts.
 */
export function countSince(time: string, inRange: string): string {
  const [slot, day] = [`date_bin(${SLOT}, ${time}, 'epoch')`, dayOf(time)];
  const sum = (table: string, when: string): string =>
    `(SELECT coalesce(sum(tasks), 0) FROM errand.${table} t WHERE ${inRange} AND ${when})`;
  return [
    `(SELECT count(*) FROM errand.tasks t WHERE ${inRange}
      AND status_at >= ${time} AND status_at < ${slot} + ${SLOT})`,
    sum('task_times', `NOT whole_day AND slot > ${slot} AND slot < ${day} + '24 hours'`),
    sum('task_times', `whole_day AND slot > ${day}`),
    sum('task_time_changes', `slot > ${slot}`),
  ].join(' + ');
}

/** Adds up what the triggers write as they count the tasks of each owner, agent and state. */
@Injectable()
export class TaskCounts {
  constructor(private readonly database: Database) {}

  /** Each database session has rows of its own. This folds those of sessions that have ended into one. */
  @SweepEvery(MERGE_SESSIONS_MS)
  async mergeSessions(): Promise<void> {
    await this.database.query(MERGE_SESSIONS);
  }

  /** Adds up, by slot and by day, how many have entered and left each ten seconds of status time. */
  @SweepEvery(MERGE_TIMES_MS)
  async mergeTimes(): Promise<void> {
    for (let rows = PAGE_SIZE; rows === PAGE_SIZE;) {
      rows = (await this.database.query<{ rows: number }>(MERGE_TIMES))[0]!.rows;
      await (rows > 0 && this.database.query(DROP_EMPTY));
    }
  }
}
