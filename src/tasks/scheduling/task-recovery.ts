import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { NIL } from 'uuid';
import { Clock } from '../../config/clock.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import type { TaskHead } from '../model/task-head.js';
import { Replicas } from '../replicas/replicas.js';
import { TaskQueues } from '../store/task-queues.js';
import { TaskTable } from '../store/task-table.js';
import { TaskRunner } from './task-runner.js';

const PAGE_SIZE = 1000;

// A new release can mend neither a task that ends its process nor a service that asked for time.
const MENDABLE: Statement = {
  name: 'task-recovery.mendable',
  text: `
    SELECT id FROM errand.tasks
    WHERE stall IS NOT NULL AND id > $1 AND stall NOT IN ('crashes', 'retry-after')
      AND skill || '@' || skill_version = ANY($2)
    ORDER BY id LIMIT ${PAGE_SIZE}`,
};

/** Queues the tasks that nobody runs, and at boot those that a new release may have mended. */
@Injectable()
export class TaskRecovery implements OnApplicationBootstrap {
  private readonly logger = new Logger(TaskRecovery.name);
  private strays = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly table: TaskTable,
    private readonly queues: TaskQueues,
    private readonly runner: TaskRunner,
    private readonly replicas: Replicas,
    private readonly skills: SkillRegistry,
    private readonly clock: Clock,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.recover();
    // These may read very many tasks, which must not hold up the boot.
    Promise.all([this.retryStalled(), this.reportStranded()]).catch(() => {});
  }

  @SweepEvery(1000)
  protected async sweep(): Promise<void> {
    // The heartbeat is what finds that a replica is gone.
    await this.replicas.beat();
    await this.recover();
    await this.disownStrays();
  }

  private async recover(): Promise<void> {
    const count = await this.table.recover();
    if (count > 0) {
      this.logger.warn(`Resuming ${count} tasks of a replica that has gone silent.`);
    }
  }

  /**
   * A commit whose answer was lost can leave a task with this replica unknown to it. A task that is
   * only just being started looks the same for a moment, so it must look so twice.
   */
  private async disownStrays(): Promise<void> {
    const held = (await this.queues.heldBy(this.replicas.id)).map(attemptOf);
    const running = new Set(this.runner.tasks.map(({ head }) => attemptOf(head)));
    const strays = held.filter((attempt) => !running.has(attempt));
    const confirmed = strays.filter((attempt) => this.strays.has(attempt));
    this.strays = new Set(strays);
    if (confirmed.length > 0) {
      await this.table.disown(this.replicas.id, confirmed);
    }
  }

  private async retryStalled(): Promise<void> {
    for (let after: string | undefined = NIL; after && !this.runner.stopping;) {
      const values: unknown[] = [after, this.skills.keys()];
      const ids = (await this.database.query<{ id: string }>(MENDABLE, values)).map(({ id }) => id);
      await this.table.retry(ids, this.clock.now());
      after = ids[PAGE_SIZE - 1];
    }
  }

  private async reportStranded(): Promise<void> {
    for (const { skill, version, tasks } of await this.queues.stranded(this.skills.keys())) {
      this.logger.warn(
        `${tasks} unfinished tasks need version ${version} of the skill "${skill}", which this ` +
          'replica lacks. They wait until one has it, and can still be cancelled.',
      );
    }
  }
}

/** Names one attempt at one task. */
function attemptOf({ id, attempt }: Pick<TaskHead, 'id' | 'attempt'>): string {
  return `${id} ${attempt}`;
}
