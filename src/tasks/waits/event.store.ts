import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import type { EventMatch, TaskEvent } from '../../skills/task-context.js';
import type { WaitRecord } from '../model/task-draft.js';
import { matchKey, type StoredEvent } from './match-events.js';

const INSERT: Statement = {
  name: 'events.insert',
  text: `
    INSERT INTO errand.events (account_id, test, id, type, key, payload, received_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING id`,
};

const FIND: Statement = {
  name: 'events.find',
  text: `SELECT type, key, payload FROM errand.events WHERE (account_id, test, id) = ($1, $2, $3)`,
};

// "Since the task was made" compares two readings of the database's clock, which all replicas share.
const UNTAKEN: Statement = {
  name: 'events.untaken',
  text: `
    SELECT e.* FROM errand.tasks t, unnest($3::text[], $4::text[]) AS wanted(type, key), LATERAL (
      SELECT serial, id, type, key, payload, stored_at, received_at AS "receivedAt"
      FROM errand.events
      WHERE (key, type, account_id, test) = (wanted.key, wanted.type, t.account_id, $2)
        AND stored_at >= t.created_at AND serial NOT IN (SELECT unnest($5::bigint[]))
      ORDER BY stored_at, serial LIMIT $6
    ) e
    WHERE t.id = $1 ORDER BY e.stored_at, e.serial`,
};

/** Whose tasks an event can reach. */
export interface EventAudience {
  accountId: string;
  test: boolean;
}

type Row = Omit<TaskEvent, 'at'> & Omit<StoredEvent, 'event'>;

/** The events that have happened. They are kept apart from waits, which may come later. */
@Injectable()
export class EventStore {
  constructor(private readonly database: Database) {}

  /** Stores the event, or gives the one that has its id already. */
  async insert(
    sql: Sql,
    { accountId, test }: EventAudience,
    { id, type, key, payload, at }: TaskEvent,
  ): Promise<(EventMatch & { payload: unknown }) | undefined> {
    const values = [accountId, test, id, type, key, JSON.stringify(payload), at];
    if ((await sql.query(INSERT, values)).length > 0) {
      return undefined;
    }
    return (await sql.query<TaskEvent>(FIND, [accountId, test, id]))[0];
  }

  /** Enough of the oldest events that a task has not taken to satisfy all of these waits. */
  async waitingFor(
    taskId: string,
    test: boolean,
    waits: readonly WaitRecord[],
    taken: readonly string[],
  ): Promise<StoredEvent[]> {
    const matches = waits.flatMap(({ events }) => events);
    const wanted = [...new Map(matches.map((match) => [matchKey(match), match])).values()];
    if (wanted.length === 0) {
      return [];
    }
    const [types, keys] = [wanted.map(({ type }) => type), wanted.map(({ key }) => key)];
    const values = [taskId, test, types, keys, taken, waits.length];
    const rows = await this.database.query<Row>(UNTAKEN, values);
    return rows.map(({ serial, receivedAt, id, type, key, payload }) => ({
      serial,
      receivedAt,
      event: { id, type, key, payload, at: receivedAt.toISOString() },
    }));
  }
}
