import type { CallToolResult } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { McpSettings } from '../../config/settings.js';
import { readerOf } from '../../http/reader-of.js';
import { PublicError } from '../../protocol/errors.js';
import type { SendMessageResponse } from '../../protocol/operations.js';
import type { Metadata, Part, Task, TaskState, TaskStatus } from '../../protocol/task.js';
import { textOf } from '../../skills/content.js';
import { type TaskRequest, toSubmission } from '../../tasks/api/tasks.js';
import { TasksService } from '../../tasks/api/tasks.service.js';
import { isAtRest } from '../../tasks/feed/task-followers.js';
import { TaskProjection } from '../../tasks/model/task-projection.js';
import type { TaskStream } from '../../tasks/model/task-stream.js';
import { responseResult, stateName } from '../results/tool-results.js';
import type { ToolCall } from './tool.js';

/** A message that a tool sends. */
export interface ToolMessage extends TaskRequest {
  files?: Part[];
  /** The input of a skill that takes no data parts. */
  metadata?: Metadata;
}

/** Sends and waits for tools. Every rule is the service's, and so the same as on A2A. */
@Injectable()
export class TaskCalls {
  constructor(
    private readonly config: McpSettings,
    private readonly tasks: TasksService,
  ) {}

  async send(call: ToolCall, request: ToolMessage): Promise<CallToolResult> {
    const submission = toSubmission(call.caller, { ...request, agent: call.agent.name });
    const { message } = submission;
    if (request.files?.length) {
      message.parts = [...message.parts.filter(({ text }) => text !== ''), ...request.files];
    }
    if (request.metadata) message.metadata = { ...request.metadata, ...message.metadata };

    const ms = Math.min(this.config.mcpWait, call.agent.policy.sendWait);
    const stream = await this.tasks.stream(submission);
    return responseResult(await followTask(stream, call, ms, isAtRest), call.revision);
  }

  /** Also waits for an approver, so that a client which keeps asking does not spin. */
  async waitFor(call: ToolCall, id: string): Promise<void> {
    try {
      const stream = await this.tasks.subscribe(call.caller, id, {
        untilInterrupted: true,
        agent: call.agent.name,
      });
      await followTask(stream, call, this.config.mcpWait);
    } catch (error) {
      const finished = error instanceof PublicError && error.reason === 'UNSUPPORTED_OPERATION';
      if (!finished) throw error;
    }
  }
}

/**
 * Reads a stream until its task comes to rest, the time is up, memory is short or the client
 * leaves, and gives the task as of then, without history. Closing a stream does nothing to its task.
 * @param enough Whether a task that is found in this state is given back at once.
 */
async function followTask(
  stream: TaskStream,
  call: ToolCall,
  ms: number,
  enough?: (state: TaskState) => boolean,
): Promise<SendMessageResponse> {
  const stop = (): void => stream.close();
  const reader = readerOf(call.caller);
  if (reader) reader.onPressure = stop;
  let timer: NodeJS.Timeout | undefined;
  try {
    const [first] = (await stream.next()) ?? [];
    const opening = first?.response as SendMessageResponse;
    if (!('task' in opening)) return opening;
    const projection = projectionOf(opening.task);
    const done = first?.final === true || enough?.(projection.status.state) === true;
    if (!done && ms > 0 && !call.signal.aborted) {
      timer = setTimeout(stop, ms);
      call.signal.addEventListener('abort', stop);
      await call.progress?.(`Task ${projection.id}: ${describe(projection.status)}`);
      await readUntilAtRest(stream, projection, call);
    }
    return { task: projection.toTask({ historyLength: 0 }) };
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener('abort', stop);
    stop();
  }
}

function projectionOf({ id, contextId, status, metadata, artifacts = [] }: Task): TaskProjection {
  const events = [{ status, metadata }, ...artifacts.map((artifact) => ({ artifact }))];
  return new TaskProjection(id, contextId).apply(events);
}

async function readUntilAtRest(
  stream: TaskStream,
  projection: TaskProjection,
  { progress }: ToolCall,
): Promise<void> {
  for (let items = await stream.next(); items; items = await stream.next()) {
    for (const { response } of items) {
      if ('artifactUpdate' in response) {
        const { artifact, append } = response.artifactUpdate;
        projection.apply([append ? { artifact, append } : { artifact }]);
      } else if ('statusUpdate' in response) {
        const { status } = projection.apply([response.statusUpdate]);
        if (isAtRest(status.state)) return;
        await progress?.(describe(status));
      }
    }
  }
}

function describe({ state, message }: TaskStatus): string {
  return textOf(message?.parts ?? []) || stateName(state);
}
