import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Clock } from '../../config/clock.js';
import { OperationsSettings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { SweepEvery } from '../../database/sweep.js';
import { TaskRemover } from '../../tasks/store/task-remover.js';
import { MetricsRegistry } from '../metrics/metrics-registry.js';
import { removeExpiredEvents } from '../../tasks/waits/expired-events.js';
import { removeExpiredTasks } from './expired-tasks.js';

const TICK_MS = 1000;
const LONGEST_PAUSE_MS = 10 * 60_000;

/** Removes what has outlived the retention period. Any number of replicas may do so at once. */
@Injectable()
export class Retention implements OnModuleDestroy {
  private readonly logger = new Logger(Retention.name);
  private readonly removed: Counter<'kind'>;
  private nextPassAt = 0;
  private stopping = false;

  constructor(
    private readonly config: OperationsSettings,
    private readonly database: Database,
    private readonly remover: TaskRemover,
    private readonly clock: Clock,
    registry: MetricsRegistry,
  ) {
    this.removed = new Counter({
      name: 'errand_retention_removed_total',
      help: 'Tasks and events that this replica has removed for their age.',
      labelNames: ['kind'],
      registers: [registry],
    });
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }

  /** The pause between passes depends on the settings, and counts in the time that tasks live by. */
  @SweepEvery(TICK_MS)
  protected async pass(): Promise<void> {
    const { retention } = this.config;
    if (retention === undefined || this.stopping || this.clock.now() < this.nextPassAt) return;
    this.nextPassAt = this.clock.now() + Math.min(retention / 10, LONGEST_PAUSE_MS);
    const cutoff = new Date(Math.max(0, this.clock.now() - retention));
    const events = await this.drain('event', removeExpiredEvents(this.database, cutoff));
    const tasks = await this.drain('task', removeExpiredTasks(this.database, this.remover, cutoff));
    if (tasks + events > 0) {
      this.logger.log(
        `Removed ${tasks} tasks and ${events} events from before ${cutoff.toJSON()}.`,
      );
    }
  }

  private async drain(kind: 'task' | 'event', batches: AsyncIterable<number>): Promise<number> {
    let total = 0;
    for await (const count of batches) {
      this.removed.inc({ kind }, count);
      total += count;
      if (this.stopping) break;
    }
    return total;
  }
}
