import { hash } from 'node:crypto';
import type { Db, PgBoss } from 'pg-boss';
import type { Sql, Statement } from './sql.js';

/** pg-boss takes only objects as data. */
export interface Envelope {
  value: unknown;
}

/** A job that is to start at once, or at `startAfter`. */
export interface NewJob<T = unknown> {
  data: T;
  startAfter?: Date;
}

const DELAY: Statement = {
  name: 'delayed-jobs.insert',
  text: `
    INSERT INTO errand.delayed_jobs (queue, start_after, data)
    SELECT $1, * FROM json_to_recordset($2) AS job("startAfter" timestamptz, data jsonb)`,
};

/** Adds jobs as part of a transaction of ours. The queue must be one that pg-boss has read. */
export class JobWriter {
  private readonly statements = new Map<string, Statement>();

  constructor(private readonly boss: PgBoss) {}

  async insert(tx: Sql, queue: string, jobs: NewJob[]): Promise<void> {
    const now = Date.now();
    const due: NewJob<Envelope>[] = [];
    const delayed: NewJob<Envelope>[] = [];
    for (const { data: value, startAfter } of jobs) {
      if (startAfter && Number.isNaN(+startAfter)) {
        throw new TypeError(`A job for "${queue}" has a startAfter that is not a valid date.`);
      }
      if (!startAfter || +startAfter <= now) due.push({ data: { value } });
      else delayed.push({ data: { value }, startAfter });
    }
    if (delayed.length > 0) await tx.query(DELAY, [queue, JSON.stringify(delayed)]);
    if (due.length > 0) await this.boss.insert(queue, due, { db: this.adapt(tx) });
  }

  /** pg-boss has one INSERT for each queue, so it is worth preparing. */
  private adapt(sql: Sql): Db {
    return {
      executeSql: async (text, values) => {
        let statement = this.statements.get(text);
        if (!statement) {
          statement = { name: `jobs.${hash('sha256', text, 'base64url')}`, text };
          this.statements.set(text, statement);
        }
        return { rows: await sql.query(statement, values) };
      },
    };
  }
}
