import { Delete, Get, Post, Res } from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiBody,
  ApiExcludeEndpoint,
  ApiHeader,
  ApiOperation,
  ApiQuery,
  ApiTags,
} from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ApiSharedErrors } from '../../http/error.schema.js';
import { A2aError } from '../../protocol/errors.js';
import { PushConfigDto } from '../../push/management/push-config.dto.js';
import type { Operation } from '../calls/dialect.js';
import { REST_PATH } from '../calls/routes.js';
import { BindingController } from '../http/binding-controller.decorator.js';
import { Dispatcher } from '../http/dispatcher.js';
import { isObject, type JsonObject } from '../requests/proto-json.js';
import { GetTaskDto, ListTasksDto } from '../requests/task-query.dto.js';
import { REST } from './rest.binding.js';
import {
  ApiEventStream,
  ApiMessage,
  ApiResult,
  ApiSubscription,
  ApiTaskRoute,
} from './rest.decorators.js';
import { AgentCardSchema } from './schemas/card.schema.js';
import {
  EmptySchema,
  ListPushConfigsResponseSchema,
  ListTasksResponseSchema,
  SendMessageResponseSchema,
  TaskSchema,
} from './schemas/task.schema.js';

const CONFIGS = 'tasks/:taskId/pushNotificationConfigs';
const PUSH = 'Push notifications';

/**
 * The REST binding, in both versions. The optional `prefix` is `v1` for 0.3. Any other is a 1.0
 * `tenant`, which selects an agent.
 */
@BindingController(`${REST_PATH}{/:prefix}`, REST)
@ApiBearerAuth()
@ApiHeader({ name: 'A2A-Extensions', description: 'The URIs to activate, comma-separated.' })
@ApiHeader({
  name: 'A2A-Version',
  required: true,
  schema: { type: 'string', enum: ['1.0'], default: '1.0' },
})
@ApiSharedErrors()
export class RestController {
  constructor(private readonly dispatcher: Dispatcher) {}

  @Post('message\\:send')
  @ApiOperation({
    summary: 'Send a message',
    description:
      'Starts a task, or answers the question of one. Unless `returnImmediately` is set, the ' +
      'answer comes when the task ends or needs someone, or when the server has waited its longest.',
  })
  @ApiMessage()
  @ApiResult(SendMessageResponseSchema, 'The task, or a direct reply.')
  sendMessage(@Res() response: Response): Promise<void> {
    return this.dispatcher.dispatch(response, 'SendMessage', bodyOf(response.req));
  }

  @Post('message\\:stream')
  @ApiOperation({
    summary: 'Send a message and follow its task',
    description: 'The stream ends when the task does, or when it asks its caller something.',
  })
  @ApiMessage()
  @ApiEventStream()
  sendStreamingMessage(@Res() response: Response): Promise<void> {
    return this.dispatcher.dispatch(response, 'SendStreamingMessage', bodyOf(response.req));
  }

  @Get('tasks/:id\\:subscribe')
  @ApiSubscription()
  subscribeToTask(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'SubscribeToTask');
  }

  @Post('tasks/:id\\:subscribe')
  @ApiSubscription()
  subscribeToTaskByPost(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'SubscribeToTask');
  }

  @Post('tasks/:id\\:cancel')
  @ApiOperation({
    summary: 'Cancel a task',
    description: 'A running task stops at its next step, so the answer may still show it working.',
  })
  @ApiTaskRoute('Tasks', 'id')
  @ApiResult(TaskSchema, 'The task as it is after the request.')
  cancelTask(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'CancelTask');
  }

  // This would also match an id with a verb after it, so it comes after those routes.
  @Get('tasks/:id')
  @ApiOperation({ summary: 'Get a task' })
  @ApiTaskRoute('Tasks', 'id')
  @ApiQuery({ type: GetTaskDto })
  @ApiResult(TaskSchema, 'The task.')
  getTask(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'GetTask');
  }

  @Get('tasks')
  @ApiOperation({ summary: 'List your tasks', description: 'The latest change comes first.' })
  @ApiTags('Tasks')
  @ApiQuery({ type: ListTasksDto })
  @ApiResult(ListTasksResponseSchema, 'One page of tasks.')
  listTasks(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'ListTasks');
  }

  @Post(CONFIGS)
  @ApiOperation({ summary: 'Give a task a webhook' })
  @ApiTaskRoute(PUSH, 'taskId')
  @ApiBody({ type: PushConfigDto })
  @ApiResult(PushConfigDto, 'The config, with its id and token.')
  createPushConfig(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'CreateTaskPushNotificationConfig', bodyOf(response.req));
  }

  @Get(CONFIGS)
  @ApiOperation({ summary: "List a task's webhooks" })
  @ApiTaskRoute(PUSH, 'taskId')
  @ApiResult(ListPushConfigsResponseSchema, 'All of them, on one page.')
  listPushConfigs(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'ListTaskPushNotificationConfigs');
  }

  @Get(`${CONFIGS}/:id`)
  @ApiOperation({ summary: 'Get a webhook' })
  @ApiTaskRoute(PUSH, 'id', 'taskId')
  @ApiResult(PushConfigDto, 'The config.')
  getPushConfig(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'GetTaskPushNotificationConfig');
  }

  @Delete(`${CONFIGS}/:id`)
  @ApiOperation({ summary: 'Delete a webhook' })
  @ApiTaskRoute(PUSH, 'id', 'taskId')
  @ApiResult(EmptySchema, 'It is gone, or was already.')
  deletePushConfig(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'DeleteTaskPushNotificationConfig');
  }

  @Get('extendedAgentCard')
  @ApiOperation({
    summary: 'Get the extended card',
    description:
      'The public card at `/.well-known/agent-card.json`, plus hidden skills and limits.',
  })
  @ApiTags('Agent card')
  @ApiResult(AgentCardSchema, 'The card for this credential.')
  getExtendedAgentCard(@Res() response: Response): Promise<void> {
    return this.fromUrl(response, 'GetExtendedAgentCard');
  }

  /** Its path in 0.3. */
  @Get('card')
  @ApiExcludeEndpoint()
  getCard(@Res() response: Response): Promise<void> {
    return this.getExtendedAgentCard(response);
  }

  /** Takes the parameters from the URL. The path wins over a body, and that over the query. */
  private fromUrl(response: Response, operation: Operation, body?: JsonObject): Promise<void> {
    const { query, params } = response.req;
    return this.dispatcher.dispatch(response, operation, { ...query, ...body, ...params });
  }
}

/** The body of a request that needs one. */
function bodyOf(request: Request): JsonObject {
  if (isObject(request.body)) return request.body;
  throw new A2aError('INVALID_REQUEST', 'The body must be a JSON object.');
}
