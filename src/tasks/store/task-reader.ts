import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { requireScope } from '../../auth/scopes.js';
import { batchedLookup, type Batcher } from '../../database/batcher.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { load } from '../../http/readers/load.js';
import { readerOf } from '../../http/reader-of.js';
import type { Reader } from '../../http/readers/reader.js';
import { taskNotFound } from '../../protocol/errors.js';
import type { Task } from '../../protocol/task.js';
import { eventsAfter } from '../model/log-event.js';
import { HEAD_COLUMNS, type TaskHead } from '../model/task-head.js';
import { TaskProjection, type TaskShape } from '../model/task-projection.js';
import { isTaskId, ownedBy, ownersOf } from './ownership.js';
import { TaskLog } from './task-log.js';
import {
  MAX_VIEW_BYTES,
  project,
  viewColumns,
  wanted,
  withheld,
  type TaskView,
} from './task-view.js';

const VIEWS: Statement = {
  name: 'tasks.views',
  text: `
    SELECT asked.position, t.seq, t.agent, t.read_scope AS "readScope",
      ${viewColumns('asked.messages', 'asked.artifacts', 'asked.allowance')}
    FROM json_to_recordset($1)
      AS asked(position int, id uuid, owners text[], messages bool, artifacts bool, allowance int)
    JOIN errand.tasks t ON t.id = asked.id AND ${ownedBy('asked.owners')}`,
};

// The segment that holds the event is the last one that counts.
const SIZE: Statement = {
  name: 'tasks.size',
  text: `
    SELECT coalesce(sum(size), 0)::float8 AS size FROM errand.task_log
    WHERE task_id = $1 AND seq <= (SELECT min(seq) FROM errand.task_log WHERE task_id = $1 AND seq >= $2)`,
};

const HEAD: Statement = {
  name: 'tasks.head',
  text: `SELECT ${HEAD_COLUMNS} FROM errand.tasks t WHERE t.id = $1`,
};

type FoundView = TaskView & Pick<TaskHead, 'seq' | 'agent' | 'readScope'>;

interface Lookup {
  id: string;
  owners: string[];
  messages: boolean;
  artifacts: boolean;
  allowance: number;
}

/** Reads whole tasks. */
@Injectable()
export class TaskReader {
  private readonly lookups: Batcher<Lookup, FoundView | undefined>;

  constructor(
    private readonly database: Database,
    private readonly log: TaskLog,
  ) {
    this.lookups = batchedLookup(database, VIEWS, 64);
  }

  /** The caller's task as it is now. With `agent`, the task of any other agent is not found. */
  get(caller: Caller, id: string, shape: TaskShape, agent?: string): Promise<Task> {
    return load(readerOf(caller), async (allowance, large) => {
      const view = await this.view(id, ownersOf(caller), shape, allowance, large);
      if (agent !== undefined && view.agent !== agent) {
        throw taskNotFound(id);
      }
      requireScope(caller, view.readScope);
      return withheld(view) || project(view).toTask(shape);
    });
  }

  /** A task as it is now, which may be later than `head`, with the number of its last event. */
  async snapshot(
    head: Pick<TaskHead, 'id' | 'owner'>,
    shape: TaskShape = {},
  ): Promise<{ task: Task; seq: number }> {
    const view = await this.view(head.id, [head.owner], shape);
    return { task: project(view).toTask(shape), seq: view.seq };
  }

  /** A task as it was after the committed event `seq`. */
  asOf(
    head: Pick<TaskHead, 'id' | 'contextId'>,
    seq: number,
    reader?: Reader,
  ): Promise<TaskProjection> {
    return load(reader, async (allowance) => {
      const folded = await this.fold(head, seq, allowance);
      if (!folded) {
        const [found] = await this.database.query<{ size: number }>(SIZE, [head.id, seq]);
        return found!.size;
      }
      reader?.hold(folded.size);
      return folded.projection;
    });
  }

  /** The row of a task, for the engine's own use. */
  async head(id: string): Promise<TaskHead | undefined> {
    const [head] = await this.database.query<TaskHead>(HEAD, [id]);
    return head;
  }

  /** Gives up once it has read more than `allowance`. */
  private async fold(
    head: Pick<TaskHead, 'id' | 'contextId'>,
    seq: number,
    allowance: number,
  ): Promise<{ projection: TaskProjection; size: number } | undefined> {
    const projection = new TaskProjection(head.id, head.contextId);
    let cursor = 0;
    let size = 0;
    let emptyPages = 0;
    while (cursor < seq) {
      const page = await this.log.read(head.id, cursor);
      // One empty page may be a shared read from before the event; two mean that the task is gone.
      emptyPages = page.length === 0 ? emptyPages + 1 : 0;
      if (emptyPages === 2) {
        throw taskNotFound(head.id);
      }
      for (const segment of page) {
        const events = eventsAfter(segment, cursor).slice(0, seq - cursor);
        projection.apply(events);
        cursor += events.length;
        size += events.length > 0 ? segment.size : 0;
      }
      if (size > allowance) {
        return undefined;
      }
    }
    return { projection, size };
  }

  /** A `large` view has a query of its own, so that it holds up no small ones. */
  private async view(
    id: string,
    owners: string[],
    shape: TaskShape,
    allowed = Infinity,
    large = false,
  ): Promise<FoundView> {
    const [messages, artifacts] = wanted(shape);
    const allowance = Math.min(allowed, MAX_VIEW_BYTES);
    const lookups = large ? batchedLookup<Lookup, FoundView>(this.database, VIEWS) : this.lookups;
    const view =
      isTaskId(id) && (await lookups.add({ id, owners, messages, artifacts, allowance }));
    if (!view) {
      throw taskNotFound(id);
    }
    return view;
  }
}
