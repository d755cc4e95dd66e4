import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Clock } from '../../config/clock.js';
import { afterCommit } from '../../database/after-commit.js';
import { detached } from '../../database/async-scope.js';
import { sqlOf } from '../../database/database.js';
import type { Sql } from '../../database/sql.js';
import { A2aError, taskNotFound } from '../../protocol/errors.js';
import type { Metadata } from '../../protocol/task.js';
import { jsonCopy } from '../../skills/content.js';
import type { EventMatch } from '../../skills/task-context.js';
import { charge, requireCredits } from '../model/funds.js';
import { TaskSpending } from '../spending/task-spending.js';
import { requireName } from '../model/call-keys.js';
import { isTaskId } from '../store/ownership.js';
import { TaskCommitter } from '../store/task-committer.js';
import type { TaskDraft } from '../model/task-draft.js';
import { EventRouter } from './event-router.js';
import { EventStore } from './event.store.js';

/** Something that has happened, for the tasks of one account. */
export interface NewEvent extends EventMatch {
  accountId: string;
  /** A test event reaches only test tasks, and a live one only live tasks. The default is live. */
  test?: boolean;
  /** Any JSON. The default is `null`. */
  payload?: unknown;
  /** Makes emitting idempotent: a second event with this id adds nothing. */
  id?: string;
}

/** What came of emitting an event. */
export interface EmittedEvent {
  id: string;
  /** Whether an event with this id had been emitted before. */
  duplicate: boolean;
}

/** News of a task, from outside its run. */
export interface Report {
  /** The new status text. It does not join the task's history. */
  text?: string;
  /** Merged into the task's metadata. */
  metadata?: Metadata;
  /** Credits to charge to the task's reservation. */
  cost?: number;
}

/** How other modules reach tasks. Given a manager, each method joins that manager's transaction. */
@Injectable()
export class TaskEvents {
  constructor(
    private readonly spending: TaskSpending,
    private readonly store: EventStore,
    private readonly router: EventRouter,
    private readonly committer: TaskCommitter,
    private readonly clock: Clock,
  ) {}

  /** Delivers an event to the account's tasks that wait for it, or come to wait for it later. */
  async emit(event: NewEvent, manager?: EntityManager): Promise<EmittedEvent> {
    const { accountId, test = false, type, key, id = randomUUID() } = event;
    Object.entries({ accountId, type, key, id }).forEach(([name, value]) =>
      requireName(`The ${name} of an event`, value),
    );
    const audience = { accountId, test };
    const content = { type, key, payload: jsonCopy(event.payload) ?? null };
    const at = new Date(this.clock.now()).toISOString();
    return this.inTransaction(manager, async (tx) => {
      const earlier = await this.store.insert(tx, audience, { id, ...content, at });
      if (!earlier) {
        await this.router.schedule(tx, { ...audience, type, key });
      } else if (!isDeepStrictEqual(jsonCopy(earlier), content)) {
        throw new A2aError(
          'CONFLICT',
          'This id belongs to an event with another type, key or payload.',
        );
      }
      return { result: { id, duplicate: earlier !== undefined } };
    });
  }

  /**
   * Shows progress on a task and charges it, without waking it. It fails once the task has an
   * outcome, and when the cost cannot be paid.
   */
  async report(taskId: string, report: Report, manager?: EntityManager): Promise<void> {
    const { text, metadata, cost = 0 } = report;
    requireCredits('The cost of a report', cost);
    if (!isTaskId(taskId)) {
      throw taskNotFound(taskId);
    }
    const show = async (draft: TaskDraft, tx: Sql): Promise<void> => {
      const { phase, control } = draft.head;
      if (phase === 'done' || control.ending) {
        throw new A2aError('TASK_ENDED', 'The task has ended.', { metadata: { taskId } });
      }
      if (control.approval) {
        throw new A2aError('CONFLICT', 'The task is held for an approval.');
      }
      (await this.spending.cover(tx, draft.head, cost))(draft);
      const charged = cost > 0 ? charge(draft, cost, text) : undefined;
      draft.setProgress(text, (metadata ?? charged) && { ...jsonCopy(metadata), ...charged }, true);
    };
    await this.inTransaction(manager, (tx) => this.committer.amendIn(tx, taskId, show));
  }

  private async inTransaction<T>(
    manager: EntityManager | undefined,
    work: (tx: Sql) => Promise<{ result: T; tell?: () => void }>,
  ): Promise<T> {
    if (manager?.queryRunner?.isTransactionActive) {
      const { result, tell } = await work(sqlOf(manager));
      if (tell) {
        afterCommit(manager, () => detached(tell));
      }
      return result;
    }
    const { result, tell } = await this.committer.transaction(work);
    tell?.();
    return result;
  }
}
