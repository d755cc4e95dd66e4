import { Injectable } from '@nestjs/common';
import { labelOf } from '../../auth/members/member.js';
import { isSecondPerson } from '../../credits/approval.js';
import { Approvals, noLongerPending, type Verdict } from '../../credits/approvals.js';
import { storableText } from '../../credits/storable-text.js';
import { sqlOf } from '../../database/database.js';
import type { Sql } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import type { Message, Metadata } from '../../protocol/task.js';
import { textOf } from '../../skills/content.js';
import type { Decision } from '../../skills/decision.js';
import type { CommitParticipant } from '../model/commit-participant.js';
import type { TaskDraft } from '../model/task-draft.js';
import { type Ending, isFinished } from '../model/task-head.js';
import { Replicas } from '../replicas/replicas.js';
import { TaskCommitter } from '../store/task-committer.js';
import { TaskRemover } from '../store/task-remover.js';
import { decideWait, expireWaits } from './approval-waits.js';

const SUMMARY_LENGTH = 20_000;
const LEADING_TEXT_LENGTH = 500;
const SWEEP_EVERY_MS = 60_000;

const EXPIRED: Ending = {
  state: 'TASK_STATE_REJECTED',
  reason: 'APPROVAL_EXPIRED',
  parts: [{ text: 'Nobody approved the spend in time. The credits are released.' }],
};

/** How a task is held for an approver. */
export interface PendingApproval {
  readonly expiresAt: number;
  /** What the task's metadata shows as `approval`. */
  readonly shown: Metadata;
}

/** Holds tasks for approval, applies the decisions, and closes the approvals that get none. */
@Injectable()
export class TaskApprovals implements CommitParticipant {
  constructor(
    private readonly approvals: Approvals,
    private readonly committer: TaskCommitter,
    private readonly replicas: Replicas,
    remover: TaskRemover,
  ) {
    committer.register(this);
    remover.onRemove((manager, taskIds) => approvals.eraseSummaries(sqlOf(manager), taskIds));
    approvals.onDecision(async (tx, verdict) => {
      const { approval, approved } = verdict;
      const { tell } = await committer.amendIn(tx, approval.taskId, async (draft) => {
        if (approval.name !== null) {
          return decideWait(draft, decisionOf(verdict, draft.now));
        }
        decide(draft, approved);
        if (!approved && (await replicas.lackSkillOf(draft.head, tx))) {
          draft.finishUnsettled();
        }
      });
      return tell;
    });
  }

  async open(
    tx: Sql,
    { head, now }: TaskDraft,
    message: Message,
    amount: number,
  ): Promise<PendingApproval> {
    const { id, approveUrl } = this.approvals.newAddress();
    const expiresAt = now + this.approvals.timeout;
    await this.approvals.open(tx, {
      id,
      expiresAt,
      caller: head.origin.caller,
      taskId: head.id,
      skill: head.skill,
      summary: storableText(summaryOf(message), SUMMARY_LENGTH),
      amount,
    });
    const shown = {
      id,
      status: 'pending',
      approveUrl,
      expiresAt: new Date(expiresAt).toISOString(),
    };
    return { expiresAt, shown };
  }

  /** A run expires an approval, but a task whose version of its skill is gone gets no run. */
  @SweepEvery(SWEEP_EVERY_MS)
  async expireStranded(): Promise<void> {
    for (const taskId of await this.approvals.overdue()) {
      await this.committer.amend(taskId, async (draft, tx) => {
        expireWaits(draft);
        if (draft.head.control.approval && (await this.replicas.lackSkillOf(draft.head, tx))) {
          draft.conclude(EXPIRED);
          draft.finishUnsettled();
        }
      });
    }
  }

  /** A decision clears `approval` from the task, so one that is still there at the end got none. */
  concerns({ before, head }: TaskDraft): boolean {
    const held = before.control.approval !== undefined && !before.control.ending;
    return held && (isFinished(head) || (!!head.control.approval && !!head.control.ending));
  }

  async join(tx: Sql, drafts: readonly TaskDraft[]): Promise<void> {
    const canceled = ({ head }: TaskDraft): boolean =>
      (head.control.ending ?? head.status).state === 'TASK_STATE_CANCELED';
    const idsOf = (some: TaskDraft[]): string[] => some.map(({ head }) => head.id);
    await this.approvals.close(tx, idsOf(drafts.filter(canceled)), 'canceled');
    await this.approvals.close(tx, idsOf(drafts.filter((draft) => !canceled(draft))), 'expired');
  }
}

/** All that the approver is asked to pay for: the text, the data and the metadata. */
function summaryOf({ parts, metadata = {} }: Message): string {
  const data = [
    ...parts.map((part) => part.data),
    Object.keys(metadata).length > 0 ? metadata : undefined,
  ];
  const lines = data
    .filter((value) => value !== undefined)
    .map((value) => JSON.stringify(value, null, 2));
  // The summary is cut at its end, and a long text must not push out the input that the skill acts on.
  const text = textOf(parts);
  return (text.length > LEADING_TEXT_LENGTH ? [...lines, text] : [text, ...lines])
    .filter(Boolean)
    .join('\n');
}

function decisionOf({ approval, approved, member }: Verdict, now: number): Decision {
  return {
    id: approval.id,
    approved,
    outcome: approved ? 'approved' : 'denied',
    by: { id: member.id, name: labelOf(member) },
    secondPerson: approved && isSecondPerson(approval, member.id),
    at: new Date(now).toISOString(),
  };
}

function decide(draft: TaskDraft, approved: boolean): void {
  const { phase, control, metadata } = draft.head;
  if (!control.approval || control.ending || phase !== 'waiting') {
    throw noLongerPending();
  }
  const approval = { ...(metadata.approval as Metadata), status: approved ? 'approved' : 'denied' };
  draft.note({ approval: undefined });
  if (approved) {
    const { text, metadata: live } = control.approval;
    const parts = text === undefined ? undefined : [{ text }];
    draft.setStatus({ state: 'TASK_STATE_WORKING', parts, metadata: { ...live, approval } });
  } else {
    const parts = [{ text: 'An approver denied the spend. The credits are released.' }];
    draft.conclude({ state: 'TASK_STATE_REJECTED', reason: 'APPROVAL_DENIED', parts });
    draft.setStatus({ metadata: { approval } });
  }
  draft.enqueue();
}

/** What a run does with a task that is still held: it was woken by its deadline. */
export function expireApproval(draft: TaskDraft): void {
  const { approval, ending } = draft.head.control;
  if (!approval || ending) {
    return;
  }
  if (draft.now < approval.expiresAt) {
    return draft.suspend(approval.expiresAt);
  }
  draft.conclude(EXPIRED);
}
