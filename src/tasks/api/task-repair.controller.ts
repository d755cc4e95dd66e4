import { HttpCode, Param, UseGuards } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { AuditLog } from '../../accounts/audit-log.js';
import type { Caller } from '../../auth/caller.js';
import { auditEvent } from '../../auth/members/member.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import {
  CurrentCaller,
  ManagementController,
  OperatorOnly,
  Scopes,
} from '../../auth/route.decorators.js';
import { requireScope } from '../../auth/scopes.js';
import { LiveKeyGuard } from '../../credits/management/live-key.guard.js';
import { Database } from '../../database/database.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody } from '../../http/valid-input.decorators.js';
import { invalidParams } from '../../protocol/errors.js';
import type { ExportedJournal } from '../control/journal-export.js';
import { TaskJournals } from '../control/task-journals.js';
import { TaskSummaries } from '../store/task-summaries.js';
import { TaskEntry } from './task-entry.dto.js';
import { RerunDto } from './task-filter.dto.js';
import { TaskReruns } from './task-reruns.js';

@ManagementController('tasks/:taskId', 'Tasks')
@UseGuards(LiveKeyGuard)
export class TaskRepairController {
  constructor(
    private readonly summaries: TaskSummaries,
    private readonly reruns: TaskReruns,
    private readonly journals: TaskJournals,
    private readonly audit: AuditLog,
    private readonly database: Database,
  ) {}

  @Operation('POST rerun', 'Run a failed task again, as a new task of the same caller', 'rerunTask')
  @HttpCode(200)
  @OperatorOnly()
  @Scopes('operator:write')
  @Described(
    "For operators, with the write scope of the task's skill. It starts from the top, unless " +
      '`fromStep` or `resume` is given. Repeating the request gives the same task.',
  )
  @ApiOkResponse({ type: TaskEntry, description: 'The new task.' })
  @ApiError('TASK_NOT_FOUND', 'No such task.')
  @ApiError('CONFLICT', 'The task cannot be run again like this. The message says why.')
  async rerun(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
    @ValidBody(RerunDto) request: RerunDto,
  ): Promise<TaskEntry> {
    if (request.resume && request.fromStep) {
      throw invalidParams({ field: 'resume', description: 'cannot go with fromStep' });
    }
    const failed = await this.summaries.get(taskId);
    requireScope(caller, failed.writeScope);
    const id = await this.reruns.rerun(failed, request, caller);
    return new TaskEntry(await this.summaries.get(id), true);
  }

  @Operation(
    'GET journal',
    "Export a task's journal, for the test harness to replay",
    'exportJournal',
  )
  @OperatorOnly()
  @Scopes('operator:read')
  @Described(
    "For operators, with the read scope of the task's skill. It holds the caller's message and " +
      "every step's result, so the account's audit log records the export.",
  )
  @ApiOkResponse({ schema: { type: 'object' }, description: 'What `agent.replay()` takes.' })
  @ApiError('TASK_NOT_FOUND', 'No such task.')
  async exportJournal(
    @CurrentCaller() caller: Caller,
    @Param('taskId') taskId: string,
  ): Promise<ExportedJournal> {
    const task = await this.summaries.get(taskId);
    requireScope(caller, task.readScope);
    const event = auditEvent(caller, 'task.exported', task, { skill: task.skill });
    await this.audit.record(this.database, event);
    return this.journals.export(task);
  }
}
