import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import type { TaskDraft } from '../model/task-draft.js';
import { isFinished } from '../model/task-head.js';
import type { CommitPart } from '../store/commit-input.js';
import { hasLanded } from '../store/commit-parts.js';
import { ownersOf, readableWith } from '../store/ownership.js';
import { TaskCommitter } from '../store/task-committer.js';
import type { WaitingTaskDto } from './waits.dto.js';

/** A wait has one row for each event that it is for, or one row with no event. */
const OPENED: CommitPart = {
  concerns: ({ head, openedWaits }) => openedWaits.length > 0 && !isFinished(head),
  values: (changes) => [JSON.stringify(changes.flatMap(({ draft }) => rowsOf(draft)))],
  sql: `
    opened_waits AS (
      INSERT INTO errand.waits SELECT * FROM json_populate_recordset(NULL::errand.waits, $1)
      WHERE ${hasLanded('task_id')}
    )`,
};

const CLOSED: CommitPart = {
  concerns: ({ head, closedWaits }) => closedWaits.length > 0 && !isFinished(head),
  values: (changes) => [
    changes.flatMap(({ draft }) => draft.closedWaits.map(() => draft.head.id)),
    changes.flatMap(({ draft }) => draft.closedWaits),
  ],
  sql: `
    closed_waits AS (
      DELETE FROM errand.waits w USING unnest($1::uuid[], $2::uuid[]) AS closed(task_id, wait_id)
      WHERE (w.task_id, w.wait_id) = (closed.task_id, closed.wait_id) AND ${hasLanded('w.task_id')}
    )`,
};

const ENDED: CommitPart = {
  concerns: ({ head, before }) => before.control.hasWaits === true && isFinished(head),
  values: (changes) => [changes.map(({ draft }) => draft.head.id)],
  sql: `
    ended_waits AS (
      DELETE FROM errand.waits WHERE task_id = ANY($1) AND ${hasLanded('task_id')}
    )`,
};

const LIST: Statement = {
  name: 'waits.list',
  text: `
    SELECT page.*, (
      SELECT json_agg(wait ORDER BY until, name) FROM (
        SELECT name, kind, min(target::text)::json AS target,
          to_char(deadline AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS until,
          coalesce(json_agg(json_build_object('type', type, 'key', key) ORDER BY position)
            FILTER (WHERE type IS NOT NULL), '[]') AS events
        FROM errand.waits WHERE task_id = page."taskId" GROUP BY wait_id, name, kind, deadline
      ) wait) AS "waitingFor"
    FROM (
      SELECT found.* FROM unnest($1::text[]) AS mine(owner), LATERAL (
        SELECT DISTINCT ON (w.task_id) w.task_id AS "taskId", t.context_id AS "contextId", t.skill,
          t.state, t.credential_id AS "credentialId"
        FROM errand.waits w, LATERAL (SELECT * FROM errand.tasks WHERE id = w.task_id LIMIT 1) t
        WHERE w.owner = mine.owner AND w.task_id < $3 AND ${readableWith('$2')}
        ORDER BY w.task_id DESC LIMIT $4
      ) found ORDER BY "taskId" DESC LIMIT $4
    ) page ORDER BY "taskId" DESC`,
};

const ANY_OF_TASK: Statement = {
  name: 'waits.any-of-task',
  text: 'SELECT FROM errand.waits WHERE task_id = $1 LIMIT 1',
};

/** The table of what each task waits for, kept in step with the tasks' own commits. */
@Injectable()
export class WaitStore {
  constructor(
    private readonly database: Database,
    committer: TaskCommitter,
  ) {
    [OPENED, CLOSED, ENDED].forEach((part) => committer.include(part));
  }

  /** The caller's waiting tasks with an id below `before`, newest first. */
  async list(caller: Caller, before: string, limit: number): Promise<WaitingTaskDto[]> {
    const values = [ownersOf(caller), caller.scopes, before, limit];
    const tasks = await this.database.query<WaitingTaskDto>(LIST, values);
    tasks.forEach(({ waitingFor }) => waitingFor.forEach((wait) => (wait.target ??= undefined)));
    return tasks;
  }

  async isWaiting(taskId: string): Promise<boolean> {
    return (await this.database.query(ANY_OF_TASK, [taskId])).length > 0;
  }
}

function rowsOf({ head, openedWaits }: TaskDraft): object[] {
  return openedWaits.flatMap(({ id, kind, name, since, deadline, events, target }) =>
    (events.length > 0 ? events : [{}]).map((match, position) => ({
      task_id: head.id,
      wait_id: id,
      position,
      account_id: head.accountId,
      owner: head.owner,
      test: head.origin.caller.test,
      kind,
      name,
      target,
      since: since && new Date(since),
      deadline: deadline === null ? null : new Date(deadline),
      ...match,
    })),
  );
}
