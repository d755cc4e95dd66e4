import { HttpCode, Param } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '../../auth/caller.js';
import { Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../auth/route.decorators.js';
import { ScopeCatalogue } from '../../auth/scope-catalogue.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import { PushService } from './push.service.js';
import { AttemptPage, AttemptQuery, AttemptView } from './push-attempt.dto.js';
import { PushAttemptsService } from './push-attempts.service.js';
import { PushConfigDto, PushConfigList } from './push-config.dto.js';

const READ = 'webhooks:read';
const WRITE = 'webhooks:write';

/** Each route also needs the scopes that the task's skill asks for on the A2A bindings. */
@ManagementController('a2a/tasks/:taskId', 'Webhooks')
@ApiError('TASK_NOT_FOUND', 'No such task, push config or attempt.')
export class WebhooksController {
  constructor(
    private readonly push: PushService,
    private readonly attempts: PushAttemptsService,
    scopes: ScopeCatalogue,
  ) {
    scopes.add(READ, 'List webhooks and their delivery attempts');
    scopes.add(WRITE, 'Set and delete webhooks, and send them again');
  }

  @Operation('POST push-configs', 'Set a webhook on a task, in place of any with the same id')
  @Scopes(WRITE)
  @ApiCreatedResponse({ type: PushConfigDto })
  createPushConfig(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @ValidBody(PushConfigDto) config: PushConfigDto,
  ): Promise<PushConfigDto> {
    return this.push.create(caller, { ...config, taskId }, '1.0');
  }

  @Operation('GET push-configs', "List a task's webhooks")
  @Scopes(READ)
  @ApiOkResponse({ type: PushConfigList })
  async listPushConfigs(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
  ): Promise<PushConfigList> {
    return { configs: await this.push.list(caller, taskId) };
  }

  @Operation('GET push-configs/:id', 'Read a webhook')
  @Scopes(READ)
  @ApiOkResponse({ type: PushConfigDto })
  getPushConfig(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @Param('id') id: string,
  ): Promise<PushConfigDto> {
    return this.push.get(caller, taskId, id);
  }

  @Operation('DELETE push-configs/:id', 'Delete a webhook')
  @Scopes(WRITE)
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'It is gone, or never existed.' })
  deletePushConfig(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @Param('id') id: string,
  ): Promise<void> {
    return this.push.delete(caller, taskId, id);
  }

  @Operation('GET push-attempts', "List a task's delivery attempts, newest first")
  @Scopes(READ)
  @ApiOkResponse({ type: AttemptPage })
  listPushAttempts(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @ValidQuery(AttemptQuery) query: AttemptQuery,
  ): Promise<AttemptPage> {
    return this.attempts.list(caller, taskId, query);
  }

  @Operation('POST push-attempts/:id/resend', "Send an attempt's notification again, now")
  @Scopes(WRITE)
  @ApiCreatedResponse({ type: AttemptView, description: 'The new attempt, delivered or not.' })
  @ApiError('CONFLICT', 'The push config no longer exists.')
  resendPushAttempt(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @Param('id') id: string,
  ): Promise<AttemptView> {
    return this.attempts.resend(caller, taskId, id);
  }
}
