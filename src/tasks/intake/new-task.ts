import { createHash } from 'node:crypto';
import type { Message } from '../../protocol/task.js';
import { jsonCopy } from '../../skills/content.js';
import type { RegisteredSkill } from '../../skills/registered-skill.js';
import type { Admission } from '../../skills/skill-handler.js';
import { addReservation } from '../model/funds.js';
import { toLabels } from '../model/labels.js';
import type { StatusChange } from '../model/status-change.js';
import { inputEntries } from '../model/stored-input.js';
import type { TaskDraft } from '../model/task-draft.js';
import type { TaskHead, TaskOrigin } from '../model/task-head.js';
import type { PendingApproval } from '../spending/task-approvals.js';
import { keyOwner, ownerFor } from '../store/ownership.js';

/** All that is known of a task that has been admitted. */
export interface NewTask extends Pick<TaskHead, 'id' | 'contextId' | 'owner' | 'agent' | 'origin'> {
  readonly skill: RegisteredSkill;
  readonly message: Message;
  readonly input: unknown;
  readonly admission: Admission;
}

/** The row of a task before its first commit. */
export function initialHead(task: NewTask): TaskHead {
  const { id, contextId, owner, agent, origin, skill, admission } = task;
  const { caller } = origin;
  const { exclusive } = admission;
  return {
    id,
    accountId: caller.accountId,
    credentialId: caller.credentialId,
    owner,
    agent,
    contextId,
    skill: skill.id,
    skillVersion: skill.version,
    readScope: skill.scopes.read,
    writeScope: skill.scopes.write,
    origin,
    version: 0,
    freeVersion: undefined,
    seq: 0,
    status: { state: 'TASK_STATE_SUBMITTED', timestamp: '' },
    metadata: {},
    control: {},
    phase: 'ready',
    replica: null,
    attempt: 0,
    writes: 0,
    signals: 0,
    crashes: 0,
    stall: null,
    dueAt: null,
    exclusiveKey: exclusive === undefined ? null : exclusiveKey(origin, exclusive),
    hooked: false,
  };
}

/** How a task begins: at once on a replica, held for an approver, or else in the queue. */
export interface Start {
  readonly replica?: string;
  readonly approval?: PendingApproval;
}

/** Writes a task's first commit. What it reserves is in the ledger already. */
export function draftNewTask(draft: TaskDraft, task: NewTask, { replica, approval }: Start): void {
  const { id: taskId, contextId, message, input, admission } = task;
  const { reserve = 0 } = admission;
  const { state = 'TASK_STATE_WORKING', text } = admission.status ?? {};
  const first: StatusChange = {
    state: replica ? state : 'TASK_STATE_SUBMITTED',
    parts: text === undefined ? undefined : [{ text }],
    metadata: {
      ...jsonCopy(admission.metadata),
      ...(reserve > 0 && addReservation(draft, reserve)),
    },
    received: Object.assign({}, message, { contextId, taskId }),
  };
  draft.messageKey = {
    messageId: message.messageId,
    owner: keyOwner(task.owner, task.agent),
    namedContext: message.contextId !== undefined,
  };
  if (approval) {
    draft.note({
      approval: {
        expiresAt: approval.expiresAt,
        text,
        metadata: admission.whileHeld && first.metadata,
      },
    });
    draft.suspend(approval.expiresAt);
    first.state = 'TASK_STATE_INPUT_REQUIRED';
    first.parts = [
      { text: `Waiting for an approver to allow ${reserve} credits. A message cannot approve it.` },
    ];
    first.metadata = {
      ...first.metadata,
      ...jsonCopy(admission.whileHeld),
      approval: approval.shown,
    };
  } else if (replica) {
    draft.assign(replica);
  } else {
    draft.enqueue();
  }
  draft.setStatus(first);
  draft.labels = admission.labels && toLabels(admission.labels);
  draft.journal.push(...inputEntries(input));
}

function exclusiveKey({ caller }: TaskOrigin, key: string): string {
  const scoped = JSON.stringify([ownerFor(caller, 'account'), key]);
  return createHash('sha256').update(scoped).digest('base64url');
}
