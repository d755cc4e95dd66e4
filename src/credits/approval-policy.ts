import { Injectable } from '@nestjs/common';
import { AuditLog } from '../accounts/audit-log.js';
import { assertCurrent, versionOf, type Versioned } from '../accounts/versions.js';
import { type Actor, auditEvent, isMember } from '../auth/members/member.js';
import { Database } from '../database/database.js';
import type { Sql, Statement } from '../database/sql.js';
import { A2aError } from '../protocol/errors.js';
import { openBalance } from './ledger.store.js';
import { loosens } from './spend-caps.store.js';

export interface Policy {
  /** The reservation over which a task waits for an approver. Null holds none. */
  readonly threshold: number | null;
  /** Whether nobody may approve their own request. */
  readonly secondPerson: boolean;
}

export function policyVersion({ threshold, secondPerson }: Policy): string {
  return versionOf(threshold, secondPerson);
}

const GET: Statement = {
  name: 'approvals.policy',
  text: `
    SELECT approval_threshold::float8 AS threshold, second_person AS "secondPerson"
    FROM errand.credit_balances WHERE account_id = $1`,
};

const SET: Statement = {
  name: 'approvals.set-policy',
  text: `
    UPDATE errand.credit_balances SET approval_threshold = $2, second_person = $3
    WHERE account_id = $1`,
};

/** Which of an account's tasks wait for an approver, and who that may be. */
@Injectable()
export class ApprovalPolicy {
  constructor(
    private readonly database: Database,
    private readonly audit: AuditLog,
  ) {}

  async get(accountId: string, sql: Sql = this.database): Promise<Policy> {
    const [policy] = await sql.query<Policy>(GET, [accountId]);
    return policy ?? { threshold: null, secondPerson: false };
  }

  /** Only a signed-in owner loosens it, and that frees no request that is already waiting. */
  set(accountId: string, change: Partial<Policy> & Versioned, actor: Actor): Promise<Policy> {
    return this.database.transaction(async (tx) => {
      await openBalance(tx, accountId);
      const before = await this.get(accountId, tx);
      const { threshold = before.threshold, secondPerson = before.secondPerson } = change;
      const after = { threshold, secondPerson };
      if (policyVersion(before) === policyVersion(after)) return before;
      assertCurrent(change, policyVersion(before), 'The policy');
      if (!(isMember(actor) && actor.role === 'owner')) assertNoLooser(before, after);

      await tx.query(SET, [accountId, threshold, secondPerson]);
      if (before.threshold !== threshold) {
        const details = { before: before.threshold, after: threshold };
        await this.audit.record(tx, auditEvent(actor, 'policy.changed', { accountId }, details));
      }
      if (before.secondPerson !== secondPerson) {
        const action = `policy.second_person_${secondPerson ? 'required' : 'waived'}`;
        await this.audit.record(tx, auditEvent(actor, action, { accountId }));
      }
      return after;
    });
  }
}

function assertNoLooser(before: Policy, after: Policy): void {
  if (loosens(before.threshold, after.threshold)) {
    throw new A2aError(
      'FORBIDDEN',
      `The threshold is ${before.threshold}. Only an owner, in the console, raises or removes it.`,
    );
  }
  if (before.secondPerson && !after.secondPerson) {
    throw new A2aError('FORBIDDEN', 'Only an owner, in the console, waives the second person.');
  }
}
