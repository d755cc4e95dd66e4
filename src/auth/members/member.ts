import type { AuditActor, AuditEvent } from '../../accounts/audit-log.js';
import { A2aError } from '../../protocol/errors.js';
import type { Caller } from '../caller.js';

export const MEMBER_ROLES = ['owner', 'approver', 'member'] as const;

/** An owner runs the account, an approver decides approvals, and a member uses the agent. */
export type MemberRole = (typeof MEMBER_ROLES)[number];

/** A person who can sign in to one account. */
export interface Member {
  readonly id: string;
  readonly accountId: string;
  /** Null for a first owner who has not used their link, or if a provider gave none. */
  readonly email: string | null;
  readonly name: string | null;
  readonly role: MemberRole;
  /** An operator runs the server, and sees and repairs the tasks of all accounts. */
  readonly operator: boolean;
  /** The outside identity provider that they sign in through, if any. */
  readonly issuer: string | null;
  readonly hasPassword: boolean;
  readonly createdAt: Date;
}

/** The columns of `errand.members m` that make a {@link Member}. */
export const MEMBER_COLUMNS = `
  m.id, m.account_id AS "accountId", m.email, m.name, m.role, m.operator, m.issuer,
  m.password_hash IS NOT NULL AS "hasPassword", m.created_at AS "createdAt"`;

/** Who makes a change: a credential, a signed-in person, or whoever has the database itself. */
export type Actor = Caller | Member | 'server';

export function isMember(actor: Actor): actor is Member {
  return actor !== 'server' && 'role' in actor;
}

/** How the audit log names an actor. */
export function auditActor(actor: Actor): AuditActor {
  if (actor === 'server') return { kind: 'system' };
  if (isMember(actor)) return { kind: 'member', id: actor.id, label: labelOf(actor) };
  return { kind: 'credential', id: actor.credentialId };
}

/** What an actor did in an account. The subject's id, if it has one, is the event's target. */
export function auditEvent(
  actor: Actor,
  action: string,
  { accountId, id }: { accountId: string; id?: string },
  details?: object,
): AuditEvent {
  return { accountId, actor: auditActor(actor), action, target: id, details };
}

export function labelOf({ id, email, name }: Member): string {
  return email ?? name ?? id;
}

/** Throws a 403 for a test key, which stays away from the account's real settings and records. */
export function requireLive({ test }: Caller): void {
  if (test) throw new A2aError('FORBIDDEN', 'This needs a live key, not a test key.');
}
