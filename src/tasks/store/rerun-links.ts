import { Injectable } from '@nestjs/common';
import { type AuditActor, AuditLog } from '../../accounts/audit-log.js';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import type { CommitParticipant } from '../model/commit-participant.js';
import type { Attachment, Edit, TaskDraft } from '../model/task-draft.js';
import { TaskCommitter } from './task-committer.js';
import { BACKDATE } from './task-writes.js';

const LINK: Statement = {
  name: 'rerun-links.link',
  text: 'INSERT INTO errand.task_reruns (task_id, rerun_of, start) VALUES ($1, $2, $3)',
};

const FIND: Statement = {
  name: 'rerun-links.find',
  text: 'SELECT task_id AS id, start FROM errand.task_reruns WHERE rerun_of = $1',
};

/** Makes a new task the rerun of a failed one, in the commit that creates it. */
export class RerunLink implements Attachment {
  constructor(
    readonly rerunOf: string,
    /** Where the rerun starts, in words. */
    readonly start: string,
    readonly keepsResults: boolean,
    readonly seesEarlierEvents: boolean,
    readonly actor: AuditActor,
    readonly attachTo: Edit,
  ) {}
}

/** The links between failed tasks and their reruns. A task has at most one rerun. */
@Injectable()
export class RerunLinks implements CommitParticipant {
  constructor(
    private readonly database: Database,
    private readonly audit: AuditLog,
    committer: TaskCommitter,
  ) {
    committer.register(this);
  }

  concerns(draft: TaskDraft): boolean {
    return draft.attachment instanceof RerunLink;
  }

  async join(tx: Sql, drafts: readonly TaskDraft[]): Promise<void> {
    for (const { head, attachment } of drafts) {
      const { rerunOf, start, seesEarlierEvents, actor } = attachment as RerunLink;
      await tx.query(LINK, [head.id, rerunOf, start]);
      if (seesEarlierEvents) await tx.query(BACKDATE, [head.id, rerunOf]);
      await this.audit.record(tx, {
        accountId: head.accountId,
        actor,
        action: 'task.rerun',
        target: rerunOf,
        details: { skill: head.skill, rerunAs: head.id, start },
      });
    }
  }

  async rerunOf(taskId: string): Promise<{ id: string; start: string } | undefined> {
    return (await this.database.query<{ id: string; start: string }>(FIND, [taskId]))[0];
  }
}
