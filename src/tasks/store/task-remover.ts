import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { NIL } from 'uuid';
import { Database, sqlOf } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import type { LogEvent } from '../model/log-event.js';
import { REMOVABLE } from '../model/task-head.js';
import { REMOVE } from './task-writes.js';

const PAGE_BYTES = 4 * 1024 * 1024;

// The log is taken apart here, because PostgreSQL refuses to open JSON that holds U+0000.
const MESSAGES: Statement = {
  name: 'task-remover.messages',
  text: `
    SELECT task_id AS "taskId", seq, events FROM (
      SELECT task_id, seq, events, sum(size) OVER (ORDER BY task_id, seq) - size AS before
      FROM (
        SELECT * FROM errand.task_log
        WHERE task_id = ANY($1::uuid[]) AND (task_id, seq) > ($2, $3) AND has_messages
        ORDER BY task_id, seq LIMIT 1000
      ) segments
    ) page WHERE before < ${PAGE_BYTES} ORDER BY task_id, seq`,
};

/** Locks are taken in order, so that two removals cannot deadlock. */
const LOCK: Statement = {
  name: 'task-remover.lock',
  text: `
    SELECT id FROM errand.tasks t WHERE id = ANY($1::uuid[]) AND ${REMOVABLE}
    ORDER BY id FOR UPDATE`,
};

/** Webhooks and their attempts go by their foreign keys. */
const BELONGINGS: Statement = {
  name: 'task-remover.belongings',
  text: `
    WITH log AS (
      DELETE FROM errand.task_log WHERE task_id = ANY($1::uuid[])
    ), journal AS (
      DELETE FROM errand.task_journal WHERE task_id = ANY($1)
    ), waits AS (
      DELETE FROM errand.waits WHERE task_id = ANY($1)
    ), attempts AS (
      DELETE FROM errand.failed_attempts WHERE task_id = ANY($1)
    ), steps AS (
      DELETE FROM errand.slow_steps WHERE task_id = ANY($1)
    )
    DELETE FROM errand.task_messages
    WHERE message_id = ANY($2::text[]) AND (task_id = ANY($1)) IS TRUE`,
};

interface Segment {
  taskId: string;
  seq: number;
  events: LogEvent[];
}

/** Hears of tasks that are about to go. If it throws, they stay. */
export type RemovalListener = (manager: EntityManager, taskIds: string[]) => Promise<unknown>;

/** Removes finished tasks with all that belongs to them, and never a ledger entry. */
@Injectable()
export class TaskRemover {
  private readonly listeners: RemovalListener[] = [];

  constructor(private readonly database: Database) {}

  /** Lets a module remove its own rows in the same transaction, while the tasks' rows are locked. */
  onRemove(listener: RemovalListener): void {
    this.listeners.push(listener);
  }

  /**
   * Removes those of these tasks that are there, and gives their number. It asks for no permission,
   * and the caller must have seen each of them finished. `also` commits with the removal.
   * @internal
   */
  async remove(taskIds: string[], also?: (tx: Sql) => Promise<void>): Promise<number> {
    // The log of a finished task does not change, so it is read before anything is locked.
    const messageIds = await this.messageIds(taskIds);
    return this.database.ormTransaction(async (manager) => {
      const tx = sqlOf(manager);
      const ids = (await tx.query<{ id: string }>(LOCK, [taskIds])).map(({ id }) => id);
      if (ids.length > 0) {
        for (const listener of this.listeners) await listener(manager, [...ids]);
        await tx.query(BELONGINGS, [ids, messageIds]);
        await tx.query(REMOVE, [ids]);
        await also?.(tx);
      }
      return ids.length;
    });
  }

  /** The keys have no index by task, which every new task would pay for. */
  private async messageIds(taskIds: string[]): Promise<string[]> {
    const ids = new Set<string>();
    let last: Omit<Segment, 'events'> | undefined = { taskId: NIL, seq: 0 };
    while (last) {
      const page: Segment[] = await this.database.query(MESSAGES, [taskIds, last.taskId, last.seq]);
      for (const event of page.flatMap(({ events }) => events)) {
        if ('status' in event && event.received) ids.add(event.received.messageId);
      }
      last = page.at(-1);
    }
    return [...ids];
  }
}
