import { HttpCode, Param } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { MAX } from 'uuid';
import type { Caller } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../auth/route.decorators.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidQuery } from '../../http/valid-input.decorators.js';
import { A2aError } from '../../protocol/errors.js';
import { TaskAccess } from '../store/task-access.js';
import { TasksService } from './tasks.service.js';
import { WaitStore } from '../waits/wait.store.js';
import { ListWaitsDto, WaitPageDto } from '../waits/waits.dto.js';

@ManagementController('waits', 'Events and waits')
export class WaitsController {
  constructor(
    private readonly waits: WaitStore,
    private readonly access: TaskAccess,
    private readonly tasks: TasksService,
  ) {}

  @Operation('GET', 'List the tasks that are waiting, and for what', 'listWaits')
  @Scopes('events:read')
  @Described('Needs `events:read`. Newest first, and only the tasks that the caller may read.')
  @ApiOkResponse({ type: WaitPageDto, description: 'One page.' })
  async list(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListWaitsDto) { pageSize, pageToken }: ListWaitsDto,
  ): Promise<WaitPageDto> {
    const found = await this.waits.list(caller, pageToken ?? MAX, pageSize + 1);
    const waits = found.slice(0, pageSize);
    return { waits, nextPageToken: found.length > pageSize ? (waits.at(-1)?.taskId ?? '') : '' };
  }

  @Operation('DELETE :taskId', 'Stop a wait, which cancels its task', 'stopWait')
  @HttpCode(204)
  @Scopes('events:write')
  @Described("Needs `events:write` and the write scope of the task's skill.")
  @ApiNoContentResponse({ description: 'The task is cancelled.' })
  @ApiError('TASK_NOT_FOUND', 'No such task, or it belongs to someone else.')
  @ApiError('CONFLICT', 'The task is not waiting.')
  async stop(@CurrentCaller() caller: Caller, @Param('taskId') taskId: string): Promise<void> {
    await this.access.find(caller, taskId, 'write');
    if (!(await this.waits.isWaiting(taskId))) {
      throw new A2aError(
        'CONFLICT',
        'The task is not waiting. CancelTask ends one that is at work.',
      );
    }
    await this.tasks.cancel(caller, taskId);
  }
}
