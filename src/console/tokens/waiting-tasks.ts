import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AuditLog } from '../../accounts/audit-log.js';
import { auditEvent, type Member } from '../../auth/members/member.js';
import { Database } from '../../database/database.js';
import { Jobs } from '../../database/jobs.js';
import type { Statement } from '../../database/sql.js';
import { cancellation, TaskCanceller } from '../../tasks/control/task-canceller.js';
import type { WaitingUnder } from '../kit/token-page-sections.js';
import type { TaskRow } from '../tasks/account-tasks.store.js';
import { IN_RANGE, rangesWhere, UNFINISHED } from '../tasks/task-ranges.js';
import { waitingView } from './waiting.view.js';

const QUEUE = 'console-stops';
const STOPPED = 'The task was stopped in the console.';
const PAGE_SIZE = 100;

/** Tasks that the whole account sees are not counted by credential. */
const SHARED = `owner IN ($1, $1 || '/test')`;

const COUNT: Statement = {
  name: 'console.waiting-counts',
  text: `
    SELECT credential AS id, sum(tasks)::float8 AS tasks FROM (
      SELECT owner AS credential, tasks FROM ${rangesWhere(`${UNFINISHED} AND NOT ${SHARED}`)}
      UNION ALL
      SELECT t.* FROM ${rangesWhere(`${UNFINISHED} AND ${SHARED}`)},
        LATERAL (SELECT t.credential_id, count(*) ${IN_RANGE} GROUP BY t.credential_id) t
    ) counted GROUP BY credential`,
};

const UNDER: Statement = {
  name: 'console.waiting-under',
  text: `
    SELECT t.* FROM ${rangesWhere(`${UNFINISHED} AND (owner = $2 OR ${SHARED})`)}, LATERAL (
      SELECT t.id, t.status_at AS "statusAt", t.skill, t.state ${IN_RANGE}
        AND t.credential_id = $2 AND NOT t.concluded
        AND t.created_at <= coalesce($3::timestamptz, 'infinity')
      ORDER BY t.status_at LIMIT ${PAGE_SIZE}
    ) t LIMIT ${PAGE_SIZE}`,
};

const NOW: Statement = { name: 'console.now', text: 'SELECT clock_timestamp()::text AS now' };

type WaitingTask = Omit<TaskRow, 'agent'>;

interface Stop {
  readonly accountId: string;
  readonly credentialId: string;
  /** Tasks that the credential starts later are left alone. */
  readonly until: string;
}

/** The unfinished tasks of each credential. */
@Injectable()
export class WaitingTasks implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly canceller: TaskCanceller,
    private readonly jobs: Jobs,
    private readonly audit: AuditLog,
  ) {}

  onModuleInit(): void {
    this.jobs.work<Stop>(QUEUE, async (stops) => {
      for (const stop of stops) await this.cancelPage(stop);
    });
  }

  /** Shows a member how many each credential of their account has. */
  async viewFor({ accountId, role }: Member): Promise<WaitingUnder> {
    const rows = await this.database.query<{ id: string; tasks: number }>(COUNT, [accountId]);
    return waitingView(new Map(rows.map(({ id, tasks }) => [id, tasks])), role);
  }

  /** Up to a page of them. */
  under(accountId: string, credentialId: string, until?: string): Promise<WaitingTask[]> {
    return this.database.query(UNDER, [accountId, credentialId, until]);
  }

  /** Cancels a page now, and leaves the rest to a job. The credential goes on working. */
  async stop(member: Member, credentialId: string): Promise<void> {
    const { accountId } = member;
    const [time] = await this.database.query<{ now: string }>(NOW);
    if ((await this.cancelPage({ accountId, credentialId, until: time!.now })) === 0) return;
    const event = auditEvent(member, 'credential.tasks_stopped', { accountId, id: credentialId });
    await this.audit.record(this.database, event);
  }

  private async cancelPage(stop: Stop): Promise<number> {
    const tasks = await this.under(stop.accountId, stop.credentialId, stop.until);
    const ids = tasks.map(({ id }) => id);
    await this.canceller.endAll(ids, cancellation(STOPPED));
    if (tasks.length === PAGE_SIZE) await this.jobs.enqueue(QUEUE, [{ data: stop }]);
    return tasks.length;
  }
}
