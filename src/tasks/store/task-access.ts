import { Injectable } from '@nestjs/common';
import { type Caller, hasScope } from '../../auth/caller.js';
import { requireScope } from '../../auth/scopes.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { taskNotFound } from '../../protocol/errors.js';
import { HEAD_COLUMNS, type TaskHead } from '../model/task-head.js';
import { isTaskId, ownedBy, ownersOf, reachedThrough } from './ownership.js';

const FIND: Statement = {
  name: 'tasks.find',
  text: `
    SELECT ${HEAD_COLUMNS} FROM errand.tasks t
    WHERE t.id = $1 AND ${ownedBy('$2::text[]')} AND ${reachedThrough('$3')}`,
};

/** The gate between a caller and a task. */
@Injectable()
export class TaskAccess {
  constructor(private readonly database: Database) {}

  /**
   * The caller's task, provided that they have its skill's read scope, write scope or both. With
   * `agent`, the task of any other agent is not found.
   */
  async find(
    caller: Caller,
    id: string,
    need: 'read' | 'write' | 'both',
    agent?: string,
  ): Promise<TaskHead> {
    const [head] = isTaskId(id)
      ? await this.database.query<TaskHead>(FIND, [id, ownersOf(caller), agent])
      : [];
    if (!head) {
      throw taskNotFound(id);
    }
    if (need !== 'write') {
      requireScope(caller, head.readScope);
    }
    if (need !== 'read') {
      requireScope(caller, head.writeScope);
    }
    return head;
  }
}

/** Whether a write may answer with the task. The write scope alone shows only what it started. */
export function maySee(caller: Caller, { credentialId, readScope }: TaskHead): boolean {
  return credentialId === caller.credentialId || hasScope(caller, readScope);
}

/** Throws the 403 for the read scope, unless {@link maySee}. */
export function requireSight(caller: Caller, task: TaskHead): void {
  if (!maySee(caller, task)) {
    requireScope(caller, task.readScope);
  }
}
