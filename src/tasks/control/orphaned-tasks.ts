import { Injectable, type OnModuleInit } from '@nestjs/common';
import { CredentialStore } from '../../auth/credential.store.js';
import { Revocations } from '../../auth/revocations.js';
import { Clock } from '../../config/clock.js';
import { Database } from '../../database/database.js';
import { Jobs } from '../../database/jobs.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import { cancellation, TaskCanceller } from './task-canceller.js';

const QUEUE = 'task-revocations';
const SWEEP_SIZE = 200;
const CREDENTIAL_ENDED = 'The task was canceled because its credential was revoked or has expired.';

/** A replica can accept a task in the moment before it hears of the revocation. */
const SECOND_SWEEP_MS = 5000;

const EXPIRY_EVERY_MS = 10_000;

/** Each look for expired credentials goes this far into the last, for tasks accepted at the last moment. */
const EXPIRY_OVERLAP_MS = 60_000;

const unfinishedOf = (owner: string): string => `
  SELECT t.id FROM (
    SELECT DISTINCT read_scope, state FROM errand.task_counts
    WHERE owner = ${owner} AND state ~ 'SUBMITTED|WORKING|REQUIRED'
  ) ranges, LATERAL (
    SELECT id FROM errand.tasks
    WHERE (owner, read_scope, state) = (${owner}, ranges.read_scope, ranges.state)
      AND NOT concluded
  ) t`;

const UNFINISHED: Statement = {
  name: 'tasks.unfinished-of-owner',
  text: `${unfinishedOf('$1')} LIMIT ${SWEEP_SIZE}`,
};

const BUSY_OWNERS: Statement = {
  name: 'tasks.busy-owners',
  text: `
    SELECT given.id FROM unnest($1::text[]) AS given(id),
      LATERAL (${unfinishedOf('given.id')} LIMIT 1) found`,
};

/** Cancels the tasks that only a revoked or expired credential could see. */
@Injectable()
export class OrphanedTasks implements OnModuleInit {
  private expiriesSeenTo = 0;

  constructor(
    private readonly canceller: TaskCanceller,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly revocations: Revocations,
    private readonly credentials: CredentialStore,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.jobs.work<string>(QUEUE, async (owners) => {
      for (const owner of new Set(owners)) {
        await this.cancelAllOf(owner);
      }
    });
    this.revocations.onRevoked(({ credentialId: data }) =>
      this.jobs.enqueue(QUEUE, [
        { data },
        { data, startAfter: new Date(Date.now() + SECOND_SWEEP_MS) },
      ]),
    );
  }

  /** Has the tasks cancelled that only an expired credential could see. The first look covers all time. */
  @SweepEvery(EXPIRY_EVERY_MS)
  async sweepExpired(): Promise<void> {
    const now = this.clock.now();
    const from = this.expiriesSeenTo - EXPIRY_OVERLAP_MS;
    const expired = await this.credentials.expiredBetween(from, now);
    if (expired.length > 0) {
      const busy = await this.database.query<{ id: string }>(BUSY_OWNERS, [expired]);
      await this.jobs.enqueue(
        QUEUE,
        busy.map(({ id }) => ({ data: id })),
      );
    }
    this.expiriesSeenTo = now;
  }

  /** A page to a job. */
  private async cancelAllOf(owner: string): Promise<void> {
    const tasks = await this.database.query<{ id: string }>(UNFINISHED, [owner]);
    const ids = tasks.map(({ id }) => id);
    await this.canceller.endAll(ids, cancellation(CREDENTIAL_ENDED));
    if (tasks.length === SWEEP_SIZE) {
      await this.jobs.enqueue(QUEUE, [{ data: owner }]);
    }
  }
}
