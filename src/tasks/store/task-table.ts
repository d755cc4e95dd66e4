import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import type { JournalNote } from '../model/journal-entry.js';
import type { TaskHead } from '../model/task-head.js';
import * as writes from './task-writes.js';

const ANY_DUE: Statement = {
  name: 'task-table.any-due',
  text: `SELECT FROM errand.tasks WHERE ${writes.DUE} LIMIT 1`,
};

/** Moves tasks among queues and replicas. Unlike a draft, a move touches nothing that a caller sees. */
@Injectable()
export class TaskTable {
  constructor(private readonly database: Database) {
    database.health.probeWith(writes.WRITE_NOTHING);
  }

  /** Gives a replica up to so many of each queue's oldest tasks. */
  claim(replica: string, quotas: ReadonlyMap<string, number>, sql?: Sql): Promise<TaskHead[]> {
    const values = [replica, [...quotas.keys()], [...quotas.values()]];
    return (sql ?? this.database).query(writes.CLAIM, values);
  }

  /** Queues the tasks of replicas that are gone, and gives their number. */
  async recover(): Promise<number> {
    return (await this.move(writes.RECOVER)).length;
  }

  /** Queues all the tasks of a replica that is stopping. */
  async handOver(replica: string): Promise<void> {
    await this.move(writes.HAND_OVER, replica);
  }

  /** Queues attempts, each given as `<id> <attempt>`, that a replica holds but does not run. */
  async disown(replica: string, attempts: string[]): Promise<void> {
    await this.move(writes.DISOWN, replica, attempts);
  }

  /** Queues the waiting tasks that are due by `time`. Gives `false` if some were locked. */
  async wakeDue(time: number): Promise<boolean> {
    while ((await this.move(writes.WAKE, new Date(time))).length === writes.PAGE_SIZE);
    return (await this.database.query(ANY_DUE, [new Date(time)])).length === 0;
  }

  /** Tells these tasks that an event or other news has come for them, and gives those that it reached. */
  async signal(ids: readonly string[], now: number, sql: Sql = this.database): Promise<string[]> {
    const reached = await sql.query<{ id: string }>(writes.SIGNAL, [ids, new Date(now)]);
    return reached.map(({ id }) => id);
  }

  /** Queues those of these tasks that are stalled and waiting for their next try, and gives them. */
  retry(ids: readonly string[], now: number): Promise<string[]> {
    return this.move(writes.RETRY, ids, new Date(now));
  }

  /** Has whichever replica runs the task announce its commits to the others. */
  async share(id: string): Promise<void> {
    await this.database.query(writes.SHARE, [id]);
  }

  /** Adds to the journal of a task in any state, a terminal one included. */
  async addNote(id: string, note: JournalNote): Promise<void> {
    await this.database.query(writes.ADD_NOTE, [id, JSON.stringify([note])]);
  }

  private async move(statement: Statement, ...values: unknown[]): Promise<string[]> {
    return (await this.database.query<{ id: string }>(statement, values)).map(({ id }) => id);
  }
}
