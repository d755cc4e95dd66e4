import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock } from '../../config/clock.js';
import { Database } from '../../database/database.js';
import { Jobs } from '../../database/jobs.js';
import type { Sql, Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import type { CommitParticipant } from '../model/commit-participant.js';
import type { TaskDraft } from '../model/task-draft.js';
import { TaskCommitter } from '../store/task-committer.js';
import { TaskTable } from '../store/task-table.js';

const QUEUE = 'task-timers';
const HORIZON_MS = 60_000;
const ARM_EVERY_MS = HORIZON_MS / 2;

/** Deadlines this close together share a job. */
const RESOLUTION_MS = 100;

const UPCOMING: Statement = {
  name: 'timers.upcoming',
  text: `
    SELECT DISTINCT
      ceil(extract(epoch FROM greatest(due_at, $2)) * 1000 / ${RESOLUTION_MS})::float8 AS tick
    FROM errand.tasks WHERE phase = 'waiting' AND due_at <= $1`,
};

/**
 * Wakes waiting tasks at their deadlines. A deadline lives in its task's row. It gets a pg-boss job,
 * which means "wake all that is due by now", only once it is a minute away, so a wait of weeks
 * costs no job until then, and none at all if its event comes first.
 */
@Injectable()
export class WaitTimers implements CommitParticipant, OnModuleInit {
  private armedAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly table: TaskTable,
    private readonly jobs: Jobs,
    private readonly clock: Clock,
    committer: TaskCommitter,
  ) {
    committer.register(this);
  }

  onModuleInit(): void {
    this.jobs.work<number>(QUEUE, (times) => this.wakeDue(Math.max(...times)));
  }

  concerns({ head: { phase, dueAt }, before, now }: TaskDraft): boolean {
    const newDeadline = phase === 'waiting' && dueAt !== null && dueAt !== before.dueAt;
    return newDeadline && dueAt.getTime() < now + HORIZON_MS;
  }

  join(tx: Sql, drafts: readonly TaskDraft[]): Promise<void> {
    return this.arm(
      drafts.map(({ head }) => Math.ceil(Number(head.dueAt) / RESOLUTION_MS)),
      tx,
    );
  }

  /** Queues every waiting task whose deadline is at or before `time`. */
  async wakeDue(time: number): Promise<void> {
    if (!(await this.table.wakeDue(time))) {
      await this.arm([Math.ceil(this.clock.now() / RESOLUTION_MS) + 1]);
    }
  }

  /**
   * Gives a job to each deadline that has come within the horizon, or has passed. It looks every
   * second, so that a pass is soon made up for after a boot or an outage.
   */
  @SweepEvery(1000)
  protected async armUpcoming(): Promise<void> {
    if (performance.now() - this.armedAt <= ARM_EVERY_MS) return;
    const now = this.clock.now();
    const values = [new Date(now + HORIZON_MS), new Date(now)];
    const rows = await this.database.query<{ tick: number }>(UPCOMING, values);
    await this.arm(rows.map(({ tick }) => tick));
    this.armedAt = performance.now();
  }

  private arm(ticks: number[], tx?: Sql): Promise<void> {
    const skew = Date.now() - this.clock.now();
    const times = [...new Set(ticks)].map((tick) => tick * RESOLUTION_MS);
    const jobs = times.map((time) => ({ data: time, startAfter: new Date(time + skew) }));
    return this.jobs.enqueue(QUEUE, jobs, tx);
  }
}
