import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { Callers } from '../../auth/sign-in/callers.js';
import { type Duration, toMilliseconds } from '../../config/duration.js';
import { isText } from '../../http/text-rules.js';
import { invalidParams } from '../../protocol/errors.js';
import { MAX_ID_LENGTH } from '../../protocol/limits.js';
import type {
  ListTasksRequest,
  ListTasksResponse,
  SendMessageResponse,
} from '../../protocol/operations.js';
import type { Message, Metadata, Part, Task } from '../../protocol/task.js';
import type { Submission } from '../model/submission.js';
import { TasksService } from './tasks.service.js';

/** A message, in the few words that a route or a tool has for it. */
export interface TaskRequest {
  /** The name of the agent that is asked. The default is the root. */
  agent?: string;
  skill?: string;
  text?: string;
  /** Sent as a data part. */
  input?: Metadata;
  /** The idempotency key. The default is a new one. */
  messageId?: string;
  contextId?: string;
  /** Makes the message an answer to this task's question. */
  taskId?: string;
  referenceTaskIds?: string[];
}

/**
 * Starts, reads and cancels tasks from your own code, as a caller that Errand issued and under the
 * same checks as on A2A.
 */
@Injectable()
export class Tasks {
  constructor(
    private readonly service: TasksService,
    private readonly callers: Callers,
  ) {}

  /** Answers at once, unless `wait` gives the task that long to end or to need someone. */
  async send(
    caller: Caller,
    request: TaskRequest,
    { wait = 0 }: { wait?: Duration } = {},
  ): Promise<SendMessageResponse> {
    await this.callers.assertIssued(caller);
    return this.service.send(toSubmission(caller, request), { ms: toMilliseconds(wait) });
  }

  /** The task, with at most `historyLength` of its latest messages. */
  async get(caller: Caller, id: string, historyLength?: number): Promise<Task> {
    await this.callers.assertIssued(caller);
    return this.service.get(caller, { id, historyLength });
  }

  /** A page of the caller's tasks. It takes the parameters of A2A's `ListTasks`. */
  async list(caller: Caller, request: ListTasksRequest = {}): Promise<ListTasksResponse> {
    await this.callers.assertIssued(caller);
    return this.service.list(caller, request);
  }

  /** Cancels the task, and gives it. */
  async cancel(caller: Caller, id: string): Promise<Task> {
    await this.callers.assertIssued(caller);
    return this.service.cancel(caller, id);
  }
}

export function toSubmission(caller: Caller, request: TaskRequest): Submission {
  const { agent, skill, text, input, contextId, taskId, referenceTaskIds } = request;
  const { messageId = randomUUID() } = request;
  for (const [field, id] of Object.entries({ messageId, contextId, taskId })) {
    if (id !== undefined && !isText(id)) {
      throw invalidParams({
        field,
        description: `Must be text of 1 to ${MAX_ID_LENGTH} characters`,
      });
    }
  }
  // Data overlays metadata, so the input must not be able to name another skill.
  const data = input && skill !== undefined && 'skill' in input ? { ...input, skill } : input;
  const parts: Part[] = [
    ...(text === undefined && data ? [] : [{ text: text ?? '' }]),
    ...(data ? [{ data, mediaType: 'application/json' }] : []),
  ];
  const message: Message = {
    messageId,
    role: 'ROLE_USER',
    parts,
    contextId,
    taskId,
    referenceTaskIds,
  };
  if (skill !== undefined) {
    message.metadata = { skill };
  }
  return { caller, agent, message, version: '1.0', extensions: [] };
}
