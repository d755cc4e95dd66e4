import { Injectable } from '@nestjs/common';
import { violatedConstraint } from '../../database/database-errors.js';
import { A2aError, invalidParams } from '../../protocol/errors.js';
import type { Message } from '../../protocol/task.js';
import { requireAcceptedParts } from '../../skills/accepted-parts.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { MessageFiles } from '../files/message-files.js';
import { undecidedOf } from '../model/approval-views.js';
import type { Submission } from '../model/submission.js';
import type { Edit, TaskDraft } from '../model/task-draft.js';
import { isAsking, isFinished, type TaskHead } from '../model/task-head.js';
import { Replicas } from '../replicas/replicas.js';
import { TaskRunner } from '../scheduling/task-runner.js';
import { keyOwner } from '../store/ownership.js';
import { requireSight, TaskAccess } from '../store/task-access.js';
import { KeyTaken, TaskCommitter } from '../store/task-committer.js';

/** Takes a caller's message to a task that has asked them something. */
@Injectable()
export class TaskAnswers {
  constructor(
    private readonly access: TaskAccess,
    private readonly committer: TaskCommitter,
    private readonly runner: TaskRunner,
    private readonly replicas: Replicas,
    private readonly skills: SkillRegistry,
    private readonly files: MessageFiles,
  ) {}

  /** Commits the answer together with WORKING, and goes on with the task here if there is a slot. */
  async answer(taskId: string, submission: Submission): Promise<TaskDraft> {
    const { caller, agent, message } = submission;
    const task = await this.access.find(caller, taskId, 'write', agent);
    requireSight(caller, task);
    if (message.contextId !== undefined && message.contextId !== task.contextId) {
      throw invalidParams({
        field: 'message.contextId',
        description: 'The task belongs to another context. Leave contextId out, or send its own.',
      });
    }
    requireAsking(task);
    const skill = this.skills.find(task.skill, task.skillVersion);
    if (skill) {
      requireAcceptedParts(skill, message.parts);
    }
    const answer: Message = { ...message, contextId: task.contextId };
    return this.files.storing(caller, answer, async (stored) => {
      const hasSlot =
        !!skill && task.phase === 'waiting' && this.runner.reserve(task.accountId, skill);
      let draft: TaskDraft | undefined;
      try {
        draft = await this.commit(task, (draft) => {
          const waiting = draft.head.phase === 'waiting';
          draftAnswer(draft, stored, submission);
          if (waiting) {
            return hasSlot ? draft.assign(this.replicas.id) : draft.enqueue();
          }
        });
        return draft;
      } finally {
        if (draft?.claims) {
          this.runner.start(draft.head, draft.now);
        } else if (hasSlot) {
          this.runner.release(task.accountId);
        }
      }
    });
  }

  /** Joins the group commit, and takes the row's lock only if the task has moved on since it was read. */
  private async commit(task: TaskHead, edit: Edit): Promise<TaskDraft> {
    const draft = this.committer.draft(task);
    edit(draft);
    try {
      return (await this.committer.commit(task, () => draft, true))
        ? draft
        : await this.committer.amend(task.id, (locked) => (edit(locked), locked));
    } catch (error) {
      throw violatedConstraint(error) === 'task_messages_pkey' ? new KeyTaken() : error;
    }
  }
}

function draftAnswer(draft: TaskDraft, answer: Message, { agent, attachment }: Submission): void {
  const { head } = draft;
  requireAsking(head);
  const owner = keyOwner(head.owner, agent);
  draft.messageKey = { messageId: answer.messageId, owner, namedContext: false };
  draft.note({ question: { key: head.control.question?.key ?? '', answer } });
  draft.setStatus({ state: 'TASK_STATE_WORKING', received: answer });
  draft.attach(attachment);
}

function requireAsking(task: TaskHead): void {
  const metadata = { taskId: task.id, contextId: task.contextId, state: task.status.state };
  if (isFinished(task)) {
    throw new A2aError(
      'UNSUPPORTED_OPERATION',
      'The task has finished and takes no more messages. Send the follow-up with its contextId and no taskId.',
      { metadata },
    );
  }
  if (task.control.approval || (undecidedOf(task).length > 0 && !isAsking(task))) {
    throw new A2aError(
      'TASK_NOT_ASKING',
      'The task waits for an approver, who decides at metadata.approval.approveUrl. A message cannot approve it.',
      { metadata },
    );
  }
  if (!isAsking(task)) {
    throw new A2aError(
      'TASK_NOT_ASKING',
      'The task has not asked you anything, so it takes no message now. ' +
        'Wait for it, or start another task with its contextId and no taskId.',
      { metadata },
    );
  }
}
