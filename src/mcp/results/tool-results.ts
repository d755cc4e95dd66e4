import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { isObject } from '../../a2a/requests/proto-json.js';
import type { Caller } from '../../auth/caller.js';
import { toPublicError } from '../../http/public-error.js';
import type { ListTasksResponse, SendMessageResponse } from '../../protocol/operations.js';
import {
  isInterrupted,
  isTerminal,
  type Message,
  type Task,
  TASK_STATES,
  type TaskState,
} from '../../protocol/task.js';
import { type Content, textOf, toParts } from '../../skills/content.js';
import { textBlock, toBlocks } from './content-blocks.js';

/** A state in plain words, such as `input required`. */
export function stateName(state: TaskState): string {
  return state.slice('TASK_STATE_'.length).replace('_', ' ').toLowerCase();
}

/** What the task last said and what it made, then where it stands and what to do next. */
export function taskResult(task: Task, revision: string): CallToolResult {
  const { status, artifacts = [] } = task;
  const said = status.message?.parts ?? [];
  const repeated = artifacts.some(({ parts }) => isDeepStrictEqual(parts, said));
  const error = failureOf(task);
  const next = nextStep(task);
  const standing = `${headline(task)}${error ? ` (${error.reason})` : ''}.`;
  return {
    content: [
      ...(repeated ? [] : toBlocks(said, revision)),
      // The text parts of an artifact are the chunks of one text.
      ...artifacts.flatMap(({ parts }) => toBlocks(parts, revision, '')),
      textBlock(next ? `${standing} ${next}` : standing),
    ],
    structuredContent: { task, ...(next && { next }), ...(error && { error }) },
    ...(error && { isError: true }),
  };
}

/** A task, or a direct reply, which has none. */
export function responseResult(response: SendMessageResponse, revision: string): CallToolResult {
  if ('task' in response) return taskResult(response.task, revision);
  const { message } = response;
  return { content: toBlocks(message.parts, revision), structuredContent: { message } };
}

export function listResult(page: ListTasksResponse): CallToolResult {
  const { tasks, totalSize, nextPageToken } = page;
  const lines = [
    `${tasks.length} of ${totalSize} tasks.`,
    ...tasks.map((task) => `${headline(task)}, since ${task.status.timestamp}.`),
    ...(nextPageToken ? [`For more, call list_tasks with pageToken "${nextPageToken}".`] : []),
  ];
  return { content: [textBlock(lines.join('\n'))], structuredContent: { ...page } };
}

/** Any thrown value as a tool error, which a model can read and act on. */
export function errorResult(thrown: unknown, caller: Caller): CallToolResult {
  const { reason, message, facts } = toPublicError(thrown, caller);
  const { metadata, violations, retryAfterSeconds } = facts;
  return {
    isError: true,
    content: [textBlock(`${reason}: ${message}`)],
    structuredContent: { error: { reason, message, metadata, violations, retryAfterSeconds } },
  };
}

function headline({ id, contextId, status }: Task): string {
  return `Task ${id} in context ${JSON.stringify(contextId)}: ${stateName(status.state)}`;
}

function failureOf({ status }: Task): { reason: string; message: string } | undefined {
  const { state, message } = status;
  if (state !== 'TASK_STATE_FAILED' && state !== 'TASK_STATE_REJECTED') return undefined;
  const reason = message?.metadata?.reason;
  return {
    reason: typeof reason === 'string' ? reason : state,
    message: textOf(message?.parts ?? []),
  };
}

function nextStep({ id, status, metadata }: Task): string | undefined {
  if (isTerminal(status.state)) return undefined;
  const comeBack = `Call get_task with ${JSON.stringify({ taskId: id, wait: true })} to go on waiting.`;
  if (!isInterrupted(status.state)) return comeBack;
  const approval = (metadata?.approval ?? {}) as Record<string, unknown>;
  const answer = `Call answer_task with the taskId "${id}" and the answer.`;
  if (approval.status !== 'pending' || typeof approval.approveUrl !== 'string') return answer;
  if (approval.name === undefined) {
    return `An approver decides at ${approval.approveUrl} whether it runs. ${comeBack}`;
  }
  // The status names the page, unless a question shows in its place.
  return textOf(status.message?.parts ?? []).includes(approval.approveUrl) ? comeBack : answer;
}

/** What a module's tool returned. What it got from `Tasks` reads as it would from a skill's tool. */
export function contentResult(content: Content, revision: string): CallToolResult {
  const parts = toParts(content);
  const data = Array.isArray(content) ? undefined : parts[0]?.data;
  if (!isObject(data)) {
    return { content: toBlocks(parts, revision), structuredContent: { result: content ?? null } };
  }
  if (isTask(data)) return taskResult(data, revision);
  if (Object.keys(data).length === 1) {
    if (isTask(data.task)) return taskResult(data.task, revision);
    if (isReply(data.message)) return responseResult({ message: data.message }, revision);
  }
  return { content: toBlocks(parts, revision), structuredContent: data };
}

function isTask(value: unknown): value is Task {
  if (!isObject(value) || !isObject(value.status)) return false;
  return (
    typeof value.contextId === 'string' && TASK_STATES.includes(value.status.state as TaskState)
  );
}

function isReply(value: unknown): value is Message {
  return isObject(value) && value.role === 'ROLE_AGENT' && Array.isArray(value.parts);
}
