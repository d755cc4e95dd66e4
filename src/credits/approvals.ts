import { Injectable } from '@nestjs/common';
import { AuditLog } from '../accounts/audit-log.js';
import { type Page, type PageRequest, toPage } from '../accounts/page.js';
import { newId } from '../accounts/prefixed-id.js';
import type { Caller } from '../auth/caller.js';
import { personBehind } from '../auth/members/credential-person.js';
import { auditEvent, labelOf, type Member } from '../auth/members/member.js';
import { MembersService } from '../auth/members/members.service.js';
import { Clock } from '../config/clock.js';
import { CreditSettings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Sql } from '../database/sql.js';
import { A2aError } from '../protocol/errors.js';
import { ApprovalPolicy } from './approval-policy.js';
import {
  type Approval,
  APPROVAL_ID,
  APPROVAL_STATES,
  type ApprovalFilter,
  effectOfApproval,
  isSecondPerson,
  MAX_SUMMARY_LENGTH,
} from './approval.js';
import * as store from './approvals.store.js';
import { storableText } from './storable-text.js';

/** A task that wants to reserve `amount` in all, or whose skill asks for the approval `name`. */
export interface ApprovalRequest {
  /** From {@link Approvals.newAddress}. */
  readonly id: string;
  readonly name?: string;
  readonly expiresAt: number;
  readonly caller: Caller;
  readonly taskId: string;
  readonly skill: string;
  readonly summary: string;
  readonly amount: number;
  /** Keeps the person for whom the task runs from approving it, whatever the policy says. */
  readonly secondPerson?: boolean;
}

/** A member's decision, as the engine is told it. */
export interface Verdict {
  readonly approval: Approval;
  readonly approved: boolean;
  readonly member: Member;
}

/** What came of a member's answer. An endorsed request still waits, for a second approver. */
export type Outcome = 'approved' | 'denied' | 'endorsed';

/**
 * Applies a decision to its task. It locks the task's row, and throws CONFLICT when the task is no
 * longer held. What it returns is called after the commit.
 */
export type DecisionHandler = (tx: Sql, verdict: Verdict) => Promise<() => void>;

/** Holds the requests that wait for a person, and takes that person's decision to the engine. */
@Injectable()
export class Approvals {
  private handler?: DecisionHandler;

  constructor(
    private readonly config: CreditSettings,
    private readonly database: Database,
    private readonly policy: ApprovalPolicy,
    private readonly members: MembersService,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  /** A task whose reservation is over this is held. Null holds none. */
  async thresholdOf(tx: Sql, accountId: string): Promise<number | null> {
    return (await this.policy.get(accountId, tx)).threshold;
  }

  /** How long a request waits, unless its skill says otherwise. */
  get timeout(): number {
    return this.config.approvalTimeout;
  }

  /** Where a request that is about to be opened will be decided. */
  newAddress(): { id: string; approveUrl: string } {
    const id = newId('apr');
    return { id, approveUrl: this.urlOf(id) };
  }

  async open(tx: Sql, request: ApprovalRequest): Promise<void> {
    const { caller } = request;
    const policy = await this.policy.get(caller.accountId, tx);
    // Whoever uses the key of a removed member, it is not that member.
    const personId = await personBehind(tx, caller);
    const requester = personId === null ? undefined : await this.members.find(personId, tx);
    await tx.query(store.INSERT, [
      request.id,
      caller.accountId,
      caller.credentialId,
      request.taskId,
      request.skill,
      storableText(request.summary, MAX_SUMMARY_LENGTH),
      request.amount,
      new Date(this.clock.now()),
      new Date(request.expiresAt),
      requester?.id ?? null,
      request.secondPerson === true || policy.secondPerson,
      request.name ?? null,
      caller.test,
    ]);
  }

  /** The tasks that have been held longest past their time limit. */
  async overdue(): Promise<string[]> {
    const now = new Date(this.clock.now());
    const rows = await this.database.query<{ taskId: string }>(store.OVERDUE, [now]);
    return rows.map(({ taskId }) => taskId);
  }

  /** Closes the pending approvals of tasks that end without a decision. */
  async close(tx: Sql, taskIds: string[], state: 'expired' | 'canceled'): Promise<void> {
    if (taskIds.length === 0) return;
    await tx.query(store.CLOSE, [taskIds, state, new Date(this.clock.now())]);
  }

  async expire(tx: Sql, id: string): Promise<void> {
    await tx.query(store.EXPIRE, [id, new Date(this.clock.now())]);
  }

  /** The approval of a deleted task stays as a record of money, without what was asked. */
  async eraseSummaries(tx: Sql, taskIds: string[]): Promise<void> {
    await tx.query(store.ERASE_SUMMARIES, [taskIds]);
  }

  onDecision(handler: DecisionHandler): void {
    this.handler = handler;
  }

  urlOf(id: string): string {
    return `${this.config.publicUrl}/console/approvals/${id}`;
  }

  /** Another account's approval is the same as none. */
  async get(accountId: string, id: string): Promise<Approval> {
    const approval =
      APPROVAL_ID.test(id) && (await this.database.query<Approval>(store.FIND, [accountId, id]))[0];
    if (!approval) throw new A2aError('NOT_FOUND', 'This account has no such approval.');
    return approval;
  }

  /** Newest first. */
  async list(
    accountId: string,
    { pageSize, pageToken, state }: PageRequest & { state?: ApprovalFilter },
  ): Promise<Page<Approval>> {
    const states = APPROVAL_STATES.filter((each) =>
      state === 'closed' ? each !== 'pending' : each === (state ?? each),
    );
    const values = [accountId, pageToken ?? null, pageSize + 1, states];
    return toPage(await this.database.query<Approval>(store.LIST, values), pageSize);
  }

  /**
   * Takes a signed-in member and no `Caller`, so that no message, key or token can lead here.
   * A denial needs no second person.
   */
  async decide(member: Member, id: string, approved: boolean): Promise<Outcome> {
    if (!mayDecide(member)) {
      throw new A2aError('FORBIDDEN', 'Only an approver or an owner of the account decides.');
    }
    const approval = await this.get(member.accountId, id);
    const now = new Date(this.clock.now());
    if (approval.state !== 'pending' || approval.expiresAt <= now) throw noLongerPending();

    const effect = approved && effectOfApproval(approval, member.id);
    if (effect === 'refused') {
      throw new A2aError(
        'FORBIDDEN',
        'This needs a second person: another approver or owner must approve it.',
      );
    }
    if (effect === 'endorses') {
      return (await this.endorse(member, approval)) ? 'endorsed' : this.decide(member, id, true);
    }

    const outcome = approved ? 'approved' : 'denied';
    const tell = await this.database.transaction(async (tx) => {
      const applied = await this.handler!(tx, { approval, approved, member });
      const decided = await tx.query(store.DECIDE, [id, outcome, labelOf(member), now]);
      if (decided.length === 0) throw noLongerPending();
      await this.record(tx, member, approval, outcome);
      return applied;
    });
    tell();
    return outcome;
  }

  private endorse(member: Member, approval: Approval): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      const rows = await tx.query(store.ENDORSE, [approval.id, member.id, labelOf(member)]);
      const first = rows.length > 0;
      if (first) await this.record(tx, member, approval, 'endorsed');
      return first;
    });
  }

  private record(tx: Sql, member: Member, approval: Approval, outcome: Outcome): Promise<void> {
    const { taskId, skill, name, amount, requesterId, endorsedBy } = approval;
    const people = outcome === 'approved' && {
      endorsedBy,
      secondPerson: isSecondPerson(approval, member.id),
    };
    const asked = name === null ? { amount } : { name };
    const details = { taskId, skill, ...asked, requesterId, ...people };
    return this.audit.record(tx, auditEvent(member, `approval.${outcome}`, approval, details));
  }
}

export function mayDecide({ role }: Pick<Member, 'role'>): boolean {
  return role === 'owner' || role === 'approver';
}

export function noLongerPending(): A2aError {
  return new A2aError('CONFLICT', 'This request no longer waits for a decision.');
}
