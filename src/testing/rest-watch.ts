import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { INestApplication } from '@nestjs/common';
import { CallWorker } from '../calls/work/call-worker.js';
import { QUICK_TRIES } from '../calls/work/failed-turn.js';
import { Clock } from '../config/clock.js';
import { Database } from '../database/database.js';
import { Jobs } from '../database/jobs.js';
import type { Statement } from '../database/sql.js';
import { REMOVABLE } from '../tasks/model/task-head.js';
import { WaitTimers } from '../tasks/waits/wait-timers.js';

const POLL_MS = 5;
const EVENT_QUEUE = 'task-events';

// A call stays due until its news has woken its task, so one snapshot sees the one or the other.
const FAMILY: Statement = {
  name: 'testing.family',
  text: `
    WITH RECURSIVE family (id) AS (
      SELECT unnest($1::uuid[])
      UNION SELECT child_id FROM errand.calls JOIN family ON task_id = family.id
    )
    SELECT id, skill, phase, version,
      NOT ${REMOVABLE} AND (phase <> 'waiting' OR due_at <= $2 OR EXISTS (
        SELECT FROM errand.delayed_jobs WHERE queue = '${EVENT_QUEUE}'))
      OR EXISTS (
        SELECT FROM errand.calls c WHERE task_id = t.id
        AND (c.due_at <= $2 OR c.due_at IS NOT NULL AND failures BETWEEN 1 AND ${QUICK_TRIES - 1})
      ) AS restless
    FROM errand.tasks t JOIN family USING (id) ORDER BY id`,
};

interface FamilyTask {
  id: string;
  skill: string;
  phase: string;
  version: number;
  restless: boolean | null;
}

const WAITING: Statement = {
  name: 'testing.waiting',
  text: `
    SELECT id, due_at AS "dueAt", stall IS NOT NULL AS stalled FROM errand.tasks
    WHERE phase = 'waiting' ORDER BY due_at`,
};

/** A task that waits, and until when. */
export interface WaitingTask {
  id: string;
  dueAt: Date | null;
  stalled: boolean;
}

/** Knows when tasks and their children are at rest: finished, stalled, or waiting for something that has not happened yet. */
export class RestWatch {
  private readonly database: Database = this.app.get(Database);
  private readonly jobs: Jobs = this.app.get(Jobs);
  private readonly clock: Clock = this.app.get(Clock);
  private readonly timers: WaitTimers = this.app.get(WaitTimers);
  private readonly calls: CallWorker = this.app.get(CallWorker);

  constructor(
    private readonly app: INestApplication,
    private readonly timeout: number,
  ) {}

  /** The earliest deadline comes first. */
  waiting(): Promise<WaitingTask[]> {
    return this.database.query(WAITING);
  }

  async untilAtRest(taskIds: readonly string[]): Promise<void> {
    const limit = AbortSignal.timeout(this.timeout);
    for (;;) {
      const task = await this.findRestless(taskIds);
      if (!task) {
        return;
      }
      if (limit.aborted) {
        throw new Error(
          `Task ${task.id} of the skill "${task.skill}" is still ${task.phase} after ` +
            `${this.timeout} ms. Look for a step or a promise that never settles, use start() for ` +
            'a task that the test holds up, or raise the timeout of startAgent(). A skill that goes ' +
            'on while one of its steps is still running needs "forceReplay: false".',
        );
      }
      // Timer jobs run on real time, so they know nothing of a clock that has been moved.
      await this.timers.wakeDue(this.clock.now());
      this.calls.nudge();
      await delay(POLL_MS);
    }
  }

  /**
   * An event's job ends only after it has woken its tasks. So tasks that wait are at rest if there
   * was no such job at a moment between two looks that found them unchanged.
   */
  private async findRestless(taskIds: readonly string[]): Promise<FamilyTask | undefined> {
    const before = await this.family(taskIds);
    const restless = before.find((task) => task.restless);
    const waiting = before.find(({ phase }) => phase === 'waiting');
    if (restless || !waiting) return restless;
    if (await this.jobs.isBusy(EVENT_QUEUE)) return waiting;
    return (await this.family(taskIds)).find(
      (task, index) => task.restless || !isDeepStrictEqual(task, before[index]),
    );
  }

  private family(taskIds: readonly string[]): Promise<FamilyTask[]> {
    return this.database.query(FAMILY, [taskIds, new Date(this.clock.now())]);
  }
}
