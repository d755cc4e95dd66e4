import { Injectable } from '@nestjs/common';
import { FileLinks } from '../../files/file-links.js';
import type { A2aVersion } from '../../protocol/operations.js';
import type { Metadata, Task, TaskState, TaskStatus } from '../../protocol/task.js';
import { Agents } from '../../skills/agents.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import type { TaskShape } from '../../tasks/model/task-projection.js';
import { TaskLog } from '../../tasks/store/task-log.js';
import { TaskReader } from '../../tasks/store/task-reader.js';
import type { LiveConfig } from '../configs/push-config.entity.js';
import type { Lease, TaskRef } from './lease.js';
import { StateChanges } from './state-changes.js';

const NO_HISTORY: TaskShape = { historyLength: 0 };
const CONTENT_TYPES: Record<A2aVersion, string> = {
  '1.0': 'application/a2a+json',
  '0.3': 'application/json',
};

/** One thing to tell a receiver. Its id and body are the same on every attempt. */
export interface Envelope {
  readonly id: string;
  readonly contentType: string;
  readonly body: Buffer;
}

/** What one config is told about one event of its task's log. */
export interface PushNotification extends Envelope {
  readonly seq: number;
  readonly event: string;
}

/** One config's pending notifications. */
export interface Backlog {
  /** Whether a newer notification replaces one that is still pending. */
  readonly newestOnly: boolean;
  remember(fresh: Lease['fresh']): void;
  next(config: LiveConfig): Promise<PushNotification | undefined>;
}

/** The `webhook-id`, which is the same on every attempt. */
export function webhookId(configKey: string, seq: number): string {
  return `msg_${configKey}_${seq}`;
}

/** Decides what webhooks are told, and writes the bodies. */
@Injectable()
export class NotificationBuilder {
  private readonly encoders = new Map<A2aVersion, (task: Task) => unknown>([
    ['1.0', (task) => ({ task })],
  ]);

  constructor(
    private readonly agents: Agents,
    private readonly log: TaskLog,
    private readonly reader: TaskReader,
    private readonly skills: SkillRegistry,
    private readonly links: FileLinks,
  ) {}

  /** Says how the configs of a version other than 1.0 get a task as their body. */
  useTaskEncoder(version: A2aVersion, encode: (task: Task) => unknown): void {
    this.encoders.set(version, encode);
  }

  backlog(task: TaskRef, deliveredSeq: number): Backlog {
    if (this.agents.of(task).policy.pushBody === 'task') {
      return { newestOnly: true, remember: () => {}, next: (config) => this.newest(task, config) };
    }
    const changes = new StateChanges(this.log, task.id, deliveredSeq);
    return {
      newestOnly: false,
      remember: (fresh) => changes.remember(fresh),
      next: async (config) => {
        const change = await changes.after(config.deliveredSeq, config.pendingSeq);
        if (!change) return undefined;
        return this.takesUpdates(task, config)
          ? this.update(task, config, change.seq, change.event)
          : this.asOf(task, config, change.seq);
      },
    };
  }

  /** The notification for any committed event, rebuilt from the log. */
  async asOf(task: TaskRef, config: LiveConfig, seq: number): Promise<PushNotification> {
    const projection = await this.reader.asOf(task, seq);
    return this.takesUpdates(task, config)
      ? this.update(task, config, seq, projection)
      : this.whole(task, config, seq, projection.toTask(NO_HISTORY));
  }

  private takesUpdates(task: TaskRef, { version }: LiveConfig): boolean {
    return version === '1.0' && this.agents.of(task).policy.pushBody === 'statusUpdate';
  }

  private async newest(task: TaskRef, config: LiveConfig): Promise<PushNotification> {
    const snapshot = await this.reader.snapshot(task, NO_HISTORY);
    return this.whole(task, config, snapshot.seq, snapshot.task);
  }

  private update(
    task: TaskRef,
    config: LiveConfig,
    seq: number,
    { status, metadata }: { status: TaskStatus; metadata?: Metadata },
  ): PushNotification {
    const event = this.eventName(task, status.state);
    const { id: taskId, contextId } = task;
    const statusUpdate = {
      taskId,
      contextId,
      status: this.links.inStatus(status, taskId),
      metadata: { ...metadata, event },
    };
    return toNotification(config, seq, event, { statusUpdate });
  }

  private whole(task: TaskRef, config: LiveConfig, seq: number, content: Task): PushNotification {
    const encode = this.encoders.get(config.version);
    if (!encode) throw new Error(`No binding has said how A2A ${config.version} writes a task.`);
    const event = this.eventName(task, content.status.state);
    return toNotification(config, seq, event, encode(this.links.inTask(content)));
  }

  private eventName({ skill, skillVersion }: TaskRef, state: TaskState): string {
    const own = this.skills.find(skill, skillVersion)?.pushEvents[state];
    return own ?? state.replace('TASK_STATE_', 'task.').toLowerCase();
  }
}

function toNotification(
  { key, version }: LiveConfig,
  seq: number,
  event: string,
  body: unknown,
): PushNotification {
  return {
    id: webhookId(key, seq),
    seq,
    event,
    contentType: CONTENT_TYPES[version],
    body: Buffer.from(JSON.stringify(body)),
  };
}
