import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/server';
import { z, type ZodType } from 'zod';
import { MAX_PAGE_SIZE } from '../../protocol/limits.js';
import { TASK_STATES } from '../../protocol/task.js';
import type { TasksService } from '../../tasks/api/tasks.service.js';
import { listResult, taskResult } from '../results/tool-results.js';
import { files, id, idempotencyKey, jsonObject, optional } from './arguments.js';
import type { TaskCalls } from './task-calls.js';
import { parseArguments, toInputSchema, type Tool, type ToolCall } from './tool.js';

const taskId = id.describe('The id of the task.');

const getInput = z.strictObject({
  taskId,
  wait: optional(z.boolean(), 'Wait a short while for the task to end or to ask something.'),
  historyLength: optional(z.int32().min(0), 'How many of its latest messages to include.'),
});

const listInput = z.strictObject({
  contextId: optional(id, 'Only the tasks of this conversation.'),
  status: optional(z.enum(TASK_STATES), 'Only the tasks in this state.'),
  pageSize: optional(z.int().min(1).max(MAX_PAGE_SIZE), 'The most tasks to give.'),
  pageToken: optional(z.string(), 'The nextPageToken of the page before.'),
});

const answerInput = z
  .strictObject({
    taskId,
    text: optional(z.string(), 'The answer, in words.'),
    input: optional(jsonObject, 'The answer, as structured data.'),
    files: optional(files, 'Files that the task asked for.'),
    idempotencyKey,
  })
  .refine((given) => given.text ?? given.input ?? given.files?.length, 'Give text, input or files');

/** The tools that act on the tasks of every skill. */
export function taskTools(tasks: TasksService, calls: TaskCalls): Tool[] {
  return [
    taskTool(
      'get_task',
      'Gives a task: its state, its question if it has one, and its results so far.',
      { title: 'Get a task', readOnlyHint: true },
      getInput,
      async (call, { taskId: id, wait, historyLength = 0 }) => {
        if (wait) await calls.waitFor(call, id);
        const task = await tasks.get(call.caller, { id, historyLength }, call.agent.name);
        return taskResult(task, call.revision);
      },
    ),
    taskTool(
      'list_tasks',
      'Lists your tasks, the latest to change first, without their results.',
      { title: 'List tasks', readOnlyHint: true },
      listInput,
      async ({ caller, agent }, request) =>
        listResult(await tasks.list(caller, { ...request, historyLength: 0 }, agent.name)),
    ),
    taskTool(
      'answer_task',
      'Answers the question that a task has asked, so that it goes on.',
      { title: 'Answer a task' },
      answerInput,
      (call, { idempotencyKey: messageId, ...answer }) =>
        calls.send(call, { ...answer, messageId }),
    ),
    taskTool(
      'cancel_task',
      'Stops a task that has not finished. What it has already done is not undone.',
      { title: 'Cancel a task', destructiveHint: true, idempotentHint: true },
      z.strictObject({ taskId }),
      async ({ caller, agent, revision }, { taskId: id }) => {
        const { history: _history, ...task } = await tasks.cancel(caller, id, agent.name);
        return taskResult(task, revision);
      },
    ),
  ];
}

function taskTool<Input>(
  name: string,
  description: string,
  { title, ...annotations }: ToolAnnotations,
  input: ZodType<Input>,
  run: (call: ToolCall, input: Input) => Promise<CallToolResult>,
): Tool {
  return {
    definition: { name, title, description, annotations, inputSchema: toInputSchema(input) },
    run: async (call) => run(call, await parseArguments(input, call.arguments)),
  };
}
