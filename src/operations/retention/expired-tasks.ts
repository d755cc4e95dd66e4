import { NIL, v7 } from 'uuid';
import type { Sql, Statement } from '../../database/sql.js';
import { REMOVABLE } from '../../tasks/model/task-head.js';
import type { TaskRemover } from '../../tasks/store/task-remover.js';

const PAGE_SIZE = 250;

/** About as many rows of logs and journals as one transaction deletes. A larger task goes alone. */
const MOST_ROWS = 20_000;

/**
 * Ids are ordered by time, and a task that finished before the cutoff began before it. So the
 * primary key finds them, and new tasks pay for no further index.
 */
const PAGE: Statement = {
  name: 'retention.tasks',
  text: `
    SELECT id, seq + version AS rows, ${REMOVABLE} AND status_at < $3 AND NOT (
      hooked AND coalesce((
        SELECT bool_or(sealed IS NOT NULL AND owed_seq > delivered_seq)
        FROM errand.push_configs WHERE task_id = t.id), FALSE)
    ) AS expired
    FROM errand.tasks t WHERE id > $1 AND id < $2 ORDER BY id LIMIT ${PAGE_SIZE}`,
};

interface Candidate {
  id: string;
  rows: number;
  expired: boolean;
}

/**
 * Removes the tasks that finished before a cutoff and have no pending notification. Yields how many
 * each batch removed.
 */
export async function* removeExpiredTasks(
  sql: Sql,
  remover: TaskRemover,
  cutoff: Date,
): AsyncGenerator<number> {
  const end = v7({ msecs: cutoff.getTime() });
  let cursor: string = NIL;
  for (;;) {
    const batch = firstBatch(await sql.query<Candidate>(PAGE, [cursor, end, cutoff]));
    if (batch.length === 0) return;
    cursor = batch.at(-1)!.id;
    const ids = batch.filter(({ expired }) => expired).map(({ id }) => id);
    yield ids.length > 0 ? await remover.remove(ids) : 0;
  }
}

function firstBatch(page: Candidate[]): Candidate[] {
  let total = 0;
  return page.filter(({ rows, expired }, index) => {
    total += expired ? rows : 0;
    return index === 0 || total <= MOST_ROWS;
  });
}
