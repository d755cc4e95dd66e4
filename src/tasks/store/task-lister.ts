import { Injectable } from '@nestjs/common';
import { NIL } from 'uuid';
import type { Caller } from '../../auth/caller.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { readerOf } from '../../http/reader-of.js';
import { load } from '../../http/readers/load.js';
import { invalidParams } from '../../protocol/errors.js';
import type { ListTasksRequest, ListTasksResponse } from '../../protocol/operations.js';
import type { Agent } from '../../skills/agent.js';
import { isTaskId, ownedBy, ownersOf, reachedThrough, readableWith } from './ownership.js';
import { countSince } from './task-counts.js';
import {
  MAX_VIEW_BYTES,
  project,
  type TaskView,
  viewColumns,
  wanted,
  withheld,
} from './task-view.js';

/** A page of large tasks ends early, before the task that would take it past this. */
const PAGE_BYTES = 64 * 1024 * 1024;

// All statements take: owners, scopes, state, earliest time, the cursor's time and id, the number
// of rows, whether messages and artifacts are wanted, and each row's allowance. The total and the
// page share a snapshot.
const MATCHES = `${readableWith('$2')} AND ($3::text IS NULL OR t.state = $3)`;
const NEWEST = `
  AND (t.status_at, t.id) < ($5::timestamptz, $6::uuid) ORDER BY t.status_at DESC, t.id DESC LIMIT $7`;
const PAGE_COLUMNS = 't.id, t.status_at, t.context_id, t.status, t.metadata';
const RESULT = `
  SELECT total.tasks::int AS total, ${viewColumns('$8', '$9', '$10::int')} FROM total LEFT JOIN page t ON TRUE
  ORDER BY t.status_at DESC, t.id DESC`;

// The counts say which ranges of the index hold anything, and a page is the newest of their newest.
function listWhere(name: string, condition: string, isSince: boolean): Statement {
  const inRange = `
    (t.owner, t.read_scope, t.state) = (ranges.owner, ranges.read_scope, ranges.state) AND ${condition}`;
  const count = isSince ? countSince('$4::timestamptz', inRange) : 'tasks';
  const text = `
    WITH ranges AS (
      SELECT owner, read_scope, state, sum(tasks) AS tasks FROM errand.task_counts t
      WHERE owner = ANY($1) AND ${MATCHES} AND ${condition}
      GROUP BY owner, read_scope, state HAVING sum(tasks) > 0
    ), total AS (
      SELECT coalesce(sum(${count}), 0) AS tasks FROM ranges
    ), page AS (
      SELECT t.* FROM ranges, LATERAL (
        SELECT ${PAGE_COLUMNS} FROM errand.tasks t
        WHERE ${inRange} AND t.status_at >= $4::timestamptz ${NEWEST}
      ) t
      ORDER BY t.status_at DESC, t.id DESC LIMIT $7
    ) ${RESULT}`;
  return { name: isSince ? `${name}-since` : name, text };
}

/** Counting since a time costs its start-up even where it is not used, so it has its own form. */
function bothForms(name: string, condition: string): Record<'all' | 'since', Statement> {
  return { all: listWhere(name, condition, false), since: listWhere(name, condition, true) };
}

const LIST = bothForms('tasks.list', 'true');

/** A statement of its own, so that its plan can count on the index of agents' tasks. */
const LIST_AGENT = bothForms('tasks.list-agent', 't.agent = $11');

const LIST_CONTEXT: Statement = {
  name: 'tasks.list-context',
  text: `
    WITH matches AS (
      SELECT t.id, t.status_at FROM errand.tasks t
      WHERE t.context_id = $11 AND ${ownedBy('$1::text[]')} AND ${MATCHES}
        AND t.status_at >= $4::timestamptz AND ${reachedThrough('$12')}
    ), total AS (
      SELECT count(*) AS tasks FROM matches
    ), page AS (
      SELECT ${PAGE_COLUMNS}
      FROM (SELECT id FROM matches t WHERE TRUE ${NEWEST}) newest JOIN errand.tasks t USING (id)
    ) ${RESULT}`,
};

/** Pages through a caller's tasks, by the time of their last status, newest first. */
@Injectable()
export class TaskLister {
  constructor(private readonly database: Database) {}

  list(caller: Caller, request: ListTasksRequest, agent: Agent): Promise<ListTasksResponse> {
    const pageSize = request.pageSize ?? agent.policy.pageSize;
    const shape = {
      historyLength: request.historyLength,
      includeArtifacts: request.includeArtifacts ?? false,
    };
    const [statement, ...filters] = statementFor(request, agent.name);
    let length = pageSize;
    return load(readerOf(caller), async (allowance, large) => {
      const each = Math.min(Math.ceil(large ? allowance : allowance / pageSize), MAX_VIEW_BYTES);
      const rows = await this.database.query<TaskView & { total: number }>(statement, [
        ownersOf(caller),
        caller.scopes,
        request.status ?? null,
        request.statusTimestampAfter ? new Date(request.statusTimestampAfter) : '-infinity',
        ...(request.pageToken ? readToken(request.pageToken) : ['infinity', NIL]),
        length + 1,
        ...wanted(shape),
        each,
        ...filters,
      ]);
      // An empty page is one row that holds only the total.
      const views = rows.filter(({ id }) => id).slice(0, length);
      if (views.some(withheld)) {
        const fitting = fit(views.map(withheld));
        length = fitting.length;
        return fitting.bytes;
      }
      const last = rows.length > length && views.at(-1);
      return {
        tasks: views.map((view) => project(view).toTask(shape)),
        nextPageToken: last ? writeToken(last) : '',
        pageSize,
        totalSize: rows[0]?.total ?? 0,
      };
    });
  }
}

/** How many tasks of these sizes make a page, which is at least one, and their size together. */
function fit(sizes: number[]): { length: number; bytes: number } {
  let bytes = 0;
  for (const [index, size] of sizes.entries()) {
    if (bytes > 0 && bytes + size > PAGE_BYTES) return { length: index, bytes };
    bytes += size;
  }
  return { length: sizes.length, bytes };
}

function statementFor(
  { contextId, statusTimestampAfter }: ListTasksRequest,
  agent?: string,
): [Statement, ...filters: unknown[]] {
  if (contextId !== undefined) return [LIST_CONTEXT, contextId, agent];
  const form = statusTimestampAfter ? 'since' : 'all';
  return agent === undefined ? [LIST[form]] : [LIST_AGENT[form], agent];
}

function writeToken({ id, status }: TaskView): string {
  return Buffer.from(`${Date.parse(status.timestamp)} ${id}`).toString('base64url');
}

function readToken(token: string): [Date, string] {
  const [, time, id] = /^(\d{1,14}) (.+)$/.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (id === undefined || !isTaskId(id)) {
    throw invalidParams({
      field: 'pageToken',
      description: 'Not a token of this server. Send the nextPageToken of the page before.',
    });
  }
  return [new Date(Number(time)), id];
}
