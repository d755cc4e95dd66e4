import { Injectable, type OnModuleInit } from '@nestjs/common';
import { NIL } from 'uuid';
import { Clock } from '../../config/clock.js';
import { Database } from '../../database/database.js';
import { Jobs } from '../../database/jobs.js';
import type { Sql, Statement } from '../../database/sql.js';
import type { EventMatch } from '../../skills/task-context.js';
import { TaskTable } from '../store/task-table.js';
import type { EventAudience } from './event.store.js';

const QUEUE = 'task-events';
const PAGE_SIZE = 500;
const RETRY_MS = 200;

/** Whom to tell about an event: the matching tasks with an id above `after`. */
interface Route extends EventAudience, EventMatch {
  after: string;
}

const WAITING: Statement = {
  name: 'events.waiting',
  text: `
    SELECT ARRAY(
      SELECT DISTINCT task_id FROM errand.waits
      WHERE (key, type, account_id, test) = (route.key, route.type, route.account_id, route.test)
        AND task_id > route.after
      ORDER BY task_id LIMIT ${PAGE_SIZE}
    )::text[] AS ids
    FROM ROWS FROM (json_to_recordset($1) AS ("accountId" text, test bool, type text, key text, after uuid))
      WITH ORDINALITY AS route(account_id, test, type, key, after, position)
    ORDER BY position`,
};

/** Tells the tasks that wait for an event that it has been committed. They then look for themselves. */
@Injectable()
export class EventRouter implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly table: TaskTable,
    private readonly jobs: Jobs,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.jobs.work<Route>(QUEUE, (routes) => this.signal(routes));
  }

  /** Has the event's waits signalled once the event's own transaction has committed. */
  schedule(tx: Sql, event: EventAudience & EventMatch): Promise<void> {
    return this.jobs.enqueue<Route>(QUEUE, [{ data: { ...event, after: NIL } }], tx);
  }

  private async signal(routes: Route[]): Promise<void> {
    const pages = await this.database.query<{ ids: string[] }>(WAITING, [JSON.stringify(routes)]);
    const waiting = pages.flatMap(({ ids }) => ids);
    const reached = new Set(
      waiting.length ? await this.table.signal(waiting, this.clock.now()) : [],
    );
    const unfinished = routes.flatMap((route, index) => {
      const ids = pages[index]?.ids ?? [];
      if (!ids.every((id) => reached.has(id))) {
        // A row was locked.
        return [{ data: route, startAfter: new Date(Date.now() + RETRY_MS) }];
      }
      return ids.length === PAGE_SIZE ? [{ data: { ...route, after: ids.at(-1)! } }] : [];
    });
    await this.jobs.enqueue<Route>(QUEUE, unfinished);
  }
}
