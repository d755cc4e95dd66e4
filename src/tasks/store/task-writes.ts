import type { Statement } from '../../database/sql.js';
import { HEAD_COLUMNS } from '../model/task-head.js';
import { announcement } from './channels.js';
import { QUEUE } from './task-queues.js';

/* All the SQL that inserts, updates or deletes rows of `errand.tasks`. ESLint refuses it elsewhere. */

/** The most rows that one statement moves, where there may be very many. */
export const PAGE_SIZE = 1000;

/** Makes rows of those of the commit statement's `changes` that meet `condition`. */
export function insertDrafts(condition: string): string {
  return `
      INSERT INTO errand.tasks AS t (
        id, version, seq, attempt, state, status_at, phase, replica, due_at, exclusive_key, hooked,
        shared, status, metadata, control, account_id, credential_id, owner, context_id, skill,
        skill_version, read_scope, write_scope, origin, agent)
      SELECT
        id, version, seq, attempt, state, status_at, phase, replica, due_at, exclusive_key, hooked,
        shared, status::json, metadata::json, control::json, account_id, credential_id, owner,
        context_id, skill, skill_version, read_scope, write_scope, origin::json, agent
      FROM changes WHERE ${condition}
      RETURNING t.id, ${announcement('$1::text')}`;
}

/**
 * A change lands only on the unfinished row that it was drafted from. A row that someone
 * holds locked is skipped, so that it delays no other.
 */
export function fence(lock: string): string {
  return `LATERAL (
    SELECT ctid FROM errand.tasks WHERE id = c.id AND version = c.base AND phase <> 'done'
    FOR ${lock} SKIP LOCKED
  ) locked`;
}

/** The WITH query `name`, which writes those of the commit statement's `changes` that have a row. */
export function updateDrafts(name: string, condition: string): string {
  return `
    ${name} AS (
      UPDATE errand.tasks t SET
        version = c.version, seq = c.seq, attempt = c.attempt, writes = c.writes,
        crashes = coalesce(c.crashes, 0), stall = c.stall, state = c.state, status_at = c.status_at,
        phase = c.phase, replica = c.replica, due_at = c.due_at, exclusive_key = c.exclusive_key,
        hooked = c.hooked, shared = t.shared OR c.shared, concluded = c.concluded,
        status = coalesce(c.status::json, t.status),
        metadata = coalesce(c.metadata::json, t.metadata),
        control = coalesce(c.control::json, t.control)
      FROM changes c, ${fence('NO KEY UPDATE')}
      WHERE c.base > 0 AND t.ctid = locked.ctid AND ${condition}
      RETURNING t.id, ${announcement('$1::text', 'NOT c.quiet')}
    )`;
}

interface Move {
  set: string;
  /** Which rows of `errand.tasks`, with any order and limit. */
  where: string;
}

/** A move raises the version, which fences off drafts. A locked row is skipped, to delay no other. */
function move(name: string, { set, where }: Move): Statement {
  const text = `
    UPDATE errand.tasks t SET ${set}, version = version + 1, shared = TRUE
    WHERE id = ANY(ARRAY(SELECT id FROM errand.tasks WHERE ${where} FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING t.id, ${announcement()}`;
  return { name: `task-table.${name}`, text };
}

export const CLAIM: Statement = {
  name: 'task-table.claim',
  text: `
    UPDATE errand.tasks t SET phase = 'running', replica = $1, due_at = NULL, shared = TRUE,
      attempt = attempt + 1, version = version + 1
    WHERE id = ANY(ARRAY(
      SELECT id FROM unnest($2::text[], $3::int[]) AS queues(name, tasks), LATERAL (
        SELECT id FROM errand.tasks WHERE phase = 'ready' AND ${QUEUE} = queues.name
        ORDER BY due_at LIMIT queues.tasks FOR NO KEY UPDATE SKIP LOCKED
      ) oldest))
    RETURNING ${HEAD_COLUMNS}`,
};

const REQUEUE = `phase = 'ready', replica = NULL, due_at = created_at`;

export const RECOVER = move('recover', {
  set: `${REQUEUE}, crashes = crashes + 1`,
  where: `phase = 'running' AND replica <> ALL(ARRAY(SELECT id FROM errand.replicas))`,
});

export const HAND_OVER = move('hand-over', {
  set: REQUEUE,
  where: `phase = 'running' AND replica = $1`,
});

export const DISOWN = move('disown', {
  set: `${REQUEUE}, crashes = crashes + 1`,
  where: `phase = 'running' AND replica = $1 AND id || ' ' || attempt = ANY($2)`,
});

export const DUE = `phase = 'waiting' AND due_at <= $1`;

export const WAKE = move('wake', {
  set: `phase = 'ready'`,
  where: `${DUE} ORDER BY due_at LIMIT ${PAGE_SIZE}`,
});

// A stalled task looks for its events when it is next tried.
const WAKES = `phase = 'waiting' AND stall IS NULL`;

export const SIGNAL = move('signal', {
  set: `signals = signals + 1,
    due_at = CASE WHEN ${WAKES} THEN $2 ELSE due_at END,
    phase = CASE WHEN ${WAKES} THEN 'ready' ELSE phase END`,
  where: `id = ANY($1) AND phase <> 'done'`,
});

export const RETRY = move('retry', {
  set: `phase = 'ready', due_at = $2`,
  where: `id = ANY($1) AND phase = 'waiting' AND stall IS NOT NULL`,
});

// It waits for the row lock, so each commit is either before it, and then in the reader's snapshot,
// or after it, and then announced.
export const SHARE: Statement = {
  name: 'task-table.share',
  text: `UPDATE errand.tasks SET shared = TRUE WHERE id = $1 AND NOT shared AND phase <> 'done'`,
};

export const ADD_NOTE: Statement = {
  name: 'task-table.add-note',
  text: `
    WITH noted AS (
      UPDATE errand.tasks SET version = version + 1 WHERE id = $1 RETURNING id, version
    )
    INSERT INTO errand.task_journal (task_id, version, entries) SELECT id, version, $2 FROM noted`,
};

// A task's waits see the events since it was made, so a rerun that is to see its predecessor's
// counts as made when that one was.
export const BACKDATE: Statement = {
  name: 'task-table.backdate',
  text: `
    UPDATE errand.tasks SET created_at = (SELECT created_at FROM errand.tasks WHERE id = $2)
    WHERE id = $1`,
};

export const REMOVE: Statement = {
  name: 'task-table.remove',
  text: 'DELETE FROM errand.tasks WHERE id = ANY($1::uuid[])',
};

/** Fails if a new task would be refused, also for a locked table or a missing privilege. */
export const WRITE_NOTHING: Statement = {
  name: 'task-table.write-nothing',
  text: 'INSERT INTO errand.tasks (id) SELECT NULL WHERE FALSE',
};
