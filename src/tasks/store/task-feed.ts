import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import { Notifications } from '../../database/notifications.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import type { LogSegment } from '../model/log-event.js';
import { Replicas } from '../replicas/replicas.js';
import { CHANGED_CHANNEL } from './channels.js';

const POSITIONS: Statement = {
  name: 'tasks.positions',
  text: 'SELECT id, seq, version FROM errand.tasks WHERE id = ANY($1)',
};

/** How far a task has come. */
export interface Position {
  readonly seq: number;
  readonly version: number;
}

/** Hears of one task's commits. It may hear of one twice, late or out of order. It must not throw. */
export interface Watcher {
  /** `segments` holds the new events when the commit was made on this replica. */
  changed(position: Position, segments?: readonly LogSegment[]): void;
  /** The task has been deleted. */
  gone(): void;
}

/** Tells this replica's readers and runs that their task has changed, wherever it did. */
@Injectable()
export class TaskFeed {
  private readonly watchers = new Map<string, Set<Watcher>>();

  constructor(
    private readonly database: Database,
    private readonly replicas: Replicas,
    notifications: Notifications,
  ) {
    notifications.listen(
      CHANGED_CHANNEL,
      (payload) => this.notified(payload),
      () => void this.catchUp(),
    );
  }

  /** The task must be stored already. */
  watch(taskId: string, watcher: Watcher): void {
    this.watchers.set(taskId, (this.watchers.get(taskId) ?? new Set<Watcher>()).add(watcher));
  }

  unwatch(taskId: string, watcher: Watcher): void {
    const watchers = this.watchers.get(taskId);
    if (watchers?.delete(watcher) && watchers.size === 0) {
      this.watchers.delete(taskId);
    }
  }

  publish(task: Position & { id: string }, segments?: readonly LogSegment[]): void {
    this.watchers.get(task.id)?.forEach((watcher) => watcher.changed(task, segments));
  }

  private notified(payload: string): void {
    const [id = '', seq, version, sender] = payload.split(' ');
    if (sender !== this.replicas.id) {
      this.publish({ id, seq: Number(seq), version: Number(version) });
    }
  }

  /** A notification is only a hint: one query for all watched tasks makes up for any that is lost. */
  @SweepEvery(2000)
  private async catchUp(): Promise<void> {
    const missing = new Set(this.watchers.keys());
    if (missing.size === 0) {
      return;
    }
    const tasks = await this.database.query<Position & { id: string }>(POSITIONS, [[...missing]]);
    for (const task of tasks) {
      missing.delete(task.id);
      this.publish(task);
    }
    missing.forEach((id) => this.watchers.get(id)?.forEach((watcher) => watcher.gone()));
  }
}
