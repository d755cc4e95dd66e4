import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Batcher } from '../../database/batcher.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { stableId } from '../model/call-keys.js';
import type { ErrorLink } from '../model/error-chain.js';

/** A stall can make hundreds of attempts. So many of a step's first and of its last are kept. */
const KEPT_FIRST = 5;
const KEPT_LAST = 10;

const ALL = '(f.attempts || excluded.attempts)';

// JSON travels as text, because PostgreSQL refuses to open any that holds U+0000. The lock keeps a
// task from being removed meanwhile, and holds up no commit.
const ADD: Statement = {
  name: 'failed-attempts.add',
  text: `
    INSERT INTO errand.failed_attempts AS f (task_id, step_id, last_at, failures, key, attempts)
    SELECT task_id, step_id, max(at), count(*), min(key)::json, array_agg(attempt ORDER BY at)
    FROM json_to_recordset($1) AS (task_id uuid, step_id uuid, at timestamptz, key text, attempt text)
    WHERE task_id = ANY(ARRAY(
      SELECT id FROM errand.tasks WHERE id = ANY($2::uuid[]) FOR KEY SHARE SKIP LOCKED))
    GROUP BY task_id, step_id ORDER BY task_id, step_id
    ON CONFLICT (task_id, step_id) DO UPDATE SET
      last_at = excluded.last_at, failures = f.failures + excluded.failures,
      attempts = ${ALL}[:${KEPT_FIRST}]
        || ${ALL}[greatest(${KEPT_FIRST}, cardinality(${ALL}) - ${KEPT_LAST}) + 1:]`,
};

const READ: Statement = {
  name: 'failed-attempts.read',
  text: `
    SELECT key, failures, attempts FROM errand.failed_attempts
    WHERE task_id = $1 AND step_id = ANY($2::uuid[] || ARRAY(
      SELECT step_id FROM errand.failed_attempts WHERE task_id = $1 ORDER BY last_at DESC LIMIT $3))
    ORDER BY last_at`,
};

/** One attempt that threw. Times are in milliseconds since the epoch. */
export interface FailedAttempt {
  /** Code between steps has no start. */
  readonly since?: number;
  readonly at: number;
  /** The HTTP status that the error carried. */
  readonly status?: number;
  readonly chain: ErrorLink[];
}

/** The failed attempts at one step, or at the code between the steps of `run` or `settle`. */
export interface StepFailureRecord {
  /** The step's key in the journal, or `run` or `settle`. */
  readonly key: string;
  readonly failures: number;
  /** Oldest first. Each has its number, since those in the middle may have been dropped. */
  readonly attempts: (FailedAttempt & { readonly number: number })[];
}

interface Entry {
  readonly taskId: string;
  readonly key: string;
  readonly attempt: FailedAttempt;
}

/** What failed attempts threw, for people to read. No run waits for it, and no replay reads it. */
@Injectable()
export class FailedAttempts implements BeforeApplicationShutdown {
  private readonly writes = new Batcher<Entry, void>((entries) => this.write(entries));
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly database: Database) {}

  beforeApplicationShutdown(): Promise<void> {
    return this.written;
  }

  /** The server's log has the error, if the database cannot take it. */
  add(taskId: string, key: string, attempt: FailedAttempt): void {
    this.written = this.writes.add({ taskId, key, attempt }).catch(() => {});
  }

  /** The records that have these keys, and the task's `latest` others. The newest comes last. */
  async read(taskId: string, keys: string[], latest: number): Promise<StepFailureRecord[]> {
    const ids = keys.map((key) => stableId(taskId, key));
    type Row = { key: string; failures: number; attempts: string[] };
    const rows = await this.database.query<Row>(READ, [taskId, ids, latest]);
    return rows.map(({ key, failures, attempts }) => ({
      key,
      failures,
      attempts: attempts.map((text, index) => ({
        ...(JSON.parse(text) as FailedAttempt),
        number: index + 1 + (index < KEPT_FIRST ? 0 : failures - attempts.length),
      })),
    }));
  }

  private async write(entries: Entry[]): Promise<void[]> {
    const rows = entries.map(({ taskId, key, attempt }) => ({
      task_id: taskId,
      step_id: stableId(taskId, key),
      at: new Date(attempt.at),
      key: JSON.stringify(key),
      attempt: JSON.stringify(attempt),
    }));
    await this.database.query(ADD, [JSON.stringify(rows), entries.map(({ taskId }) => taskId)]);
    return [];
  }
}
