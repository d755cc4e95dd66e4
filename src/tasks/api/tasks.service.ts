import { Injectable } from '@nestjs/common';
import { type Caller, hasScope } from '../../auth/caller.js';
import { requireScope } from '../../auth/scopes.js';
import { FileLinks } from '../../files/file-links.js';
import { A2aError, invalidParams } from '../../protocol/errors.js';
import type {
  GetTaskRequest,
  ListTasksRequest,
  ListTasksResponse,
  SendMessageResponse,
} from '../../protocol/operations.js';
import { isTerminal, type Task } from '../../protocol/task.js';
import { Agents } from '../../skills/agents.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { TaskCanceller } from '../control/task-canceller.js';
import { EventStream, streamOf } from '../feed/event-stream.js';
import { type Following, isAtRest, TaskFollowers, type Wait } from '../feed/task-followers.js';
import { type Accepted, TaskIntake } from '../intake/task-intake.js';
import type { Submission } from '../model/submission.js';
import { isFinished } from '../model/task-head.js';
import type { StreamItem, TaskStream } from '../model/task-stream.js';
import { maySee, TaskAccess } from '../store/task-access.js';
import { TaskLister } from '../store/task-lister.js';
import { TaskReader } from '../store/task-reader.js';

/** How long `CancelTask` waits for a running task to stop. */
const CANCEL_WAIT: Wait = { ms: 2000 };

/** Where a subscription begins and ends. */
export interface SubscribeOptions {
  /** The number of the last event that the reader has seen. */
  after?: number;
  /** Whether the stream also ends when the task asks its caller something. */
  untilInterrupted?: boolean;
  agent?: string;
}

/**
 * What callers can do with tasks, whichever protocol they speak. A call that names an `agent` reaches
 * only that agent's tasks.
 */
@Injectable()
export class TasksService {
  constructor(
    private readonly intake: TaskIntake,
    private readonly followers: TaskFollowers,
    private readonly access: TaskAccess,
    private readonly reader: TaskReader,
    private readonly lister: TaskLister,
    private readonly canceller: TaskCanceller,
    private readonly skills: SkillRegistry,
    private readonly agents: Agents,
    private readonly links: FileLinks,
  ) {}

  /** Takes a message, and waits until its task ends or needs someone, or the wait is over. */
  async send(submission: Submission, wait: Wait): Promise<SendMessageResponse> {
    const accepted = await this.intake.accept(submission);
    if (accepted.kind === 'reply') {
      return { message: this.links.inParts(accepted.message) };
    }
    const following = await this.follow(submission.caller, accepted);
    await this.followers.wait(following, wait, isAtRest);
    const historyLength = submission.configuration?.historyLength;
    return { task: this.links.inTask(following.projection.toTask({ historyLength })) };
  }

  /** Takes a message, and streams its task until that ends or asks its caller something. */
  async stream(submission: Submission): Promise<TaskStream> {
    const accepted = await this.intake.accept(submission);
    if (accepted.kind === 'reply') {
      return streamOf({ response: { message: this.links.inParts(accepted.message) }, final: true });
    }
    const following = await this.follow(submission.caller, accepted);
    return this.toStream(following, 0, submission.configuration?.historyLength);
  }

  async subscribe(
    caller: Caller,
    id: string,
    { after, untilInterrupted, agent }: SubscribeOptions = {},
  ): Promise<TaskStream> {
    const head = await this.access.find(caller, id, 'read', agent);
    if (isFinished(head) && after === undefined) {
      throw new A2aError(
        'UNSUPPORTED_OPERATION',
        'The task has finished, so there is nothing to follow. Read it with GetTask, ' +
          'or send Last-Event-ID for the events that you missed.',
        { metadata: { taskId: id } },
      );
    }
    if (after !== undefined && after > head.seq) {
      throw invalidParams({
        field: 'Last-Event-ID',
        description: `This task's events have the ids 1 to ${head.seq}.`,
      });
    }
    const from = after === undefined ? undefined : Math.max(after, 1);
    // A question that the reader missed, and that has been answered since, ends nothing.
    const questionsFrom = untilInterrupted ? head.seq : Infinity;
    return this.toStream(await this.followers.join(caller, head, from), questionsFrom);
  }

  async get(caller: Caller, { id, historyLength }: GetTaskRequest, agent?: string): Promise<Task> {
    return this.links.inTask(await this.reader.get(caller, id, { historyLength }, agent));
  }

  /** The caller's tasks of the skills that they may read. */
  async list(caller: Caller, request: ListTasksRequest, name?: string): Promise<ListTasksResponse> {
    const agent = this.agents.select(name);
    const scopes = this.skills
      .all()
      .filter(({ id }) => agent.skills.some((skill) => skill.id === id))
      .map((skill) => skill.scopes.read);
    if (!scopes.some((scope) => hasScope(caller, scope))) {
      requireScope(caller, agent.selector.fallback?.scopes.read ?? scopes[0] ?? 'tasks:read');
    }
    const page = await this.lister.list(caller, request, agent);
    return { ...page, tasks: page.tasks.map((task) => this.links.inTask(task)) };
  }

  async cancel(caller: Caller, id: string, agent?: string): Promise<Task> {
    const head = await this.access.find(caller, id, 'write', agent);
    const following = await this.followers.join(caller, await this.canceller.cancel(id));
    await this.followers.wait(following, CANCEL_WAIT, isTerminal);
    const task = following.projection.toTask();
    const { state, timestamp } = task.status;
    return maySee(caller, head)
      ? this.links.inTask(task)
      : { id, contextId: task.contextId, status: { state, timestamp } };
  }

  private follow(
    caller: Caller,
    accepted: Exclude<Accepted, { kind: 'reply' }>,
  ): Following | Promise<Following> {
    return accepted.kind === 'repeated'
      ? this.followers.join(caller, accepted.head)
      : this.followers.after(caller, accepted.draft);
  }

  private toStream(
    { projection, follower }: Following,
    questionsFrom: number,
    historyLength?: number,
  ): TaskStream {
    const first = { task: projection.toTask({ historyLength }), asking: projection.asking };
    const events = new EventStream(follower, first, questionsFrom);
    const withLinks = (item: StreamItem): StreamItem => {
      const response = this.links.inResponse(item.response);
      return response === item.response ? item : { ...item, response };
    };
    return { next: async () => (await events.next())?.map(withLinks), close: () => events.close() };
  }
}
