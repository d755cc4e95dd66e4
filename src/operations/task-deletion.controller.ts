import { setTimeout } from 'node:timers/promises';
import { HttpCode, Param } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import { AuditLog } from '../accounts/audit-log.js';
import { type Caller, hasScope } from '../auth/caller.js';
import { auditEvent } from '../auth/members/member.js';
import { Described, Operation } from '../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../auth/route.decorators.js';
import { ScopeCatalogue } from '../auth/scope-catalogue.js';
import { requireScope } from '../auth/scopes.js';
import { ApiError } from '../http/error.schema.js';
import { A2aError, taskNotFound } from '../protocol/errors.js';
import { isTerminal } from '../protocol/task.js';
import { LEASE_TRUST_MS } from '../push/delivery/lease.js';
import type { TaskHead } from '../tasks/model/task-head.js';
import { TaskAccess } from '../tasks/store/task-access.js';
import { TaskRemover } from '../tasks/store/task-remover.js';
import { TaskSummaries } from '../tasks/store/task-summaries.js';

const DELETE = 'tasks:delete';

@ManagementController('a2a/tasks', 'Tasks')
export class TaskDeletionController {
  constructor(
    private readonly access: TaskAccess,
    private readonly summaries: TaskSummaries,
    private readonly remover: TaskRemover,
    private readonly audit: AuditLog,
    scopes: ScopeCatalogue,
  ) {
    scopes.add(DELETE, 'Delete finished tasks for good');
  }

  @Operation('DELETE :taskId', 'Delete a finished task, with all that belongs to it', 'deleteTask')
  @Scopes(DELETE)
  @HttpCode(204)
  @Described(
    "Needs `tasks:delete` and the write scope of the task's skill. An operator's live key with " +
      '`operator:write` may delete the task of any account. Ledger entries stay, and the audit log records the deletion.',
  )
  @ApiNoContentResponse({ description: 'The task is gone, and its message ids are free again.' })
  @ApiError('TASK_NOT_FOUND', 'No such task, or it belongs to someone else.')
  @ApiError('CONFLICT', 'The task has not finished.')
  async delete(@CurrentCaller() caller: Caller, @Param('taskId') taskId: string): Promise<void> {
    const task = await this.find(caller, taskId);
    requireFinished(task);
    const details = { skill: task.skill, state: task.status.state };
    const removed = await this.remover.remove([taskId], (tx) =>
      this.audit.record(tx, auditEvent(caller, 'task.deleted', task, details)),
    );
    if (removed === 0) throw taskNotFound(taskId);
    // Once this has been answered, no replica starts another webhook request for the task.
    if (task.hooked) await setTimeout(LEASE_TRUST_MS);
  }

  /** Without the operator, nobody could erase the tasks of a credential that has been revoked. */
  private async find(caller: Caller, id: string): Promise<TaskHead> {
    const anyAccount = caller.operator && !caller.test && hasScope(caller, 'operator:write');
    if (!anyAccount) return this.access.find(caller, id, 'write');
    const task = await this.summaries.get(id);
    requireScope(caller, task.writeScope);
    return task;
  }
}

function requireFinished({ id, phase, status: { state } }: TaskHead): void {
  if (isTerminal(state) && phase !== 'running') return;
  throw new A2aError(
    'CONFLICT',
    `Only a finished task can be deleted, and this one is in ${state}. Cancel it, or wait for it.`,
    { metadata: { taskId: id, state } },
  );
}
