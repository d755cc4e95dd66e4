import type { Sql, Statement } from '../../database/sql.js';
import { REMOVABLE } from '../model/task-head.js';

const PAGE_SIZE = 500;

/** A task that is being committed cannot be seen yet, and will see the events since it began. */
const LONGEST_COMMIT_MS = 10_000;

const PAGE: Statement = {
  name: 'retention.events',
  text: `
    SELECT serial, account_id AS "accountId", stored_at AS "storedAt",
      stored_at < $2 AS old
    FROM errand.events WHERE serial > $1 ORDER BY serial LIMIT ${PAGE_SIZE}`,
};

// Each phase has a partial index of its own.
const OLDEST_UNFINISHED: Statement = {
  name: 'retention.oldest-unfinished',
  text: `
    SELECT account_id AS "accountId", min(created_at) AS since FROM (
      SELECT account_id, created_at FROM errand.tasks WHERE phase = 'waiting'
      UNION ALL SELECT account_id, created_at FROM errand.tasks t WHERE phase = 'ready' AND NOT ${REMOVABLE}
      UNION ALL SELECT account_id, created_at FROM errand.tasks WHERE phase = 'running'
    ) unfinished GROUP BY account_id`,
};

const REMOVE: Statement = {
  name: 'retention.remove-events',
  text: `
    DELETE FROM errand.events WHERE serial = ANY(ARRAY(
      SELECT serial FROM errand.events WHERE serial = ANY($1::bigint[]) FOR UPDATE SKIP LOCKED))
    RETURNING serial`,
};

interface Candidate {
  serial: string;
  accountId: string;
  storedAt: Date;
  old: boolean;
}

/**
 * Removes the events from before a cutoff. A task sees all since it was made, so those stay. Yields
 * how many each batch removed.
 */
export async function* removeExpiredEvents(sql: Sql, cutoff: Date): AsyncGenerator<number> {
  let horizons: Map<string, number> | undefined;
  const limit = new Date(Math.min(cutoff.getTime(), Date.now() - LONGEST_COMMIT_MS));
  let cursor = '0';
  for (;;) {
    const page = await sql.query<Candidate>(PAGE, [cursor, limit]);
    const old = page.filter((event) => event.old);
    if (old.length === 0) return;
    const seenSince = (horizons ??= await horizonsOf(sql));
    const serials = old
      .filter(({ accountId, storedAt }) => +storedAt < (seenSince.get(accountId) ?? Infinity))
      .map(({ serial }) => serial);
    yield serials.length > 0 ? (await sql.query(REMOVE, [serials])).length : 0;
    cursor = page.at(-1)!.serial;
  }
}

/** When the oldest unfinished task of each account was made. */
async function horizonsOf(sql: Sql): Promise<Map<string, number>> {
  const rows = await sql.query<{ accountId: string; since: Date }>(OLDEST_UNFINISHED);
  return new Map(rows.map(({ accountId, since }) => [accountId, since.getTime()]));
}
