import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AuditLog } from '../../accounts/audit-log.js';
import type { Caller } from '../../auth/caller.js';
import { auditEvent, type Member } from '../../auth/members/member.js';
import { Database } from '../../database/database.js';
import { Notifications } from '../../database/notifications.js';
import type { Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';

const CHANNEL = 'errand_skills_paused';

const LIST: Statement = {
  name: 'paused-skills.list',
  text: 'SELECT skill AS id, paused_at AS "pausedAt" FROM errand.paused_skills ORDER BY skill',
};

const PAUSE: Statement = {
  name: 'paused-skills.pause',
  text: `
    INSERT INTO errand.paused_skills (skill) VALUES ($1) ON CONFLICT DO NOTHING
    RETURNING pg_notify('${CHANNEL}', '')`,
};

const RESUME: Statement = {
  name: 'paused-skills.resume',
  text: `DELETE FROM errand.paused_skills WHERE skill = $1 RETURNING pg_notify('${CHANNEL}', '')`,
};

/** The skills whose tasks no replica runs for now. */
@Injectable()
export class PausedSkills implements OnModuleInit {
  /** Emits `change` whenever this replica has learnt of one. */
  readonly events = new EventEmitter<{ change: [] }>();
  private ids = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly audit: AuditLog,
    notifications: Notifications,
  ) {
    // A read that is under way may be from before the change, so another follows it.
    const catchUp = (): void => void this.sweep().then(() => this.sweep());
    notifications.listen(CHANNEL, catchUp, catchUp);
  }

  onModuleInit(): Promise<void> {
    return this.refresh();
  }

  @SweepEvery(5000)
  private sweep(): Promise<void> {
    return this.refresh();
  }

  has(skill: string): boolean {
    return this.ids.has(skill);
  }

  list(): Promise<{ id: string; pausedAt: Date }[]> {
    return this.database.query(LIST);
  }

  /** A change goes into the audit log of the actor's own account. */
  async set(actor: Caller | Member, id: string, paused: boolean): Promise<void> {
    await this.database.transaction(async (tx) => {
      if ((await tx.query(paused ? PAUSE : RESUME, [id])).length > 0) {
        const action = paused ? 'skill.paused' : 'skill.resumed';
        await this.audit.record(tx, auditEvent(actor, action, { accountId: actor.accountId, id }));
      }
    });
    await this.refresh();
  }

  async refresh(): Promise<void> {
    const ids = new Set((await this.list()).map(({ id }) => id));
    if (!isDeepStrictEqual(ids, this.ids)) {
      this.ids = ids;
      this.events.emit('change');
    }
  }
}
