import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { Jobs } from '../database/jobs.js';
import type { Sql, Statement } from '../database/sql.js';
import { isKey } from './caller.js';
import type { MemberRole } from './members/member.js';

/** The notification channel that carries the id of a revoked or rotated credential. */
export const CREDENTIAL_CHANNEL = 'errand_credentials';

/** The queue of the work that follows a revocation. */
export const REVOKED_QUEUE = 'credential-revoked';

/** What can end a credential, of whatever kind. */
export interface CredentialState {
  readonly id: string;
  readonly generation: number;
  readonly revoked: boolean;
  /** Milliseconds since the epoch. */
  readonly expiresAt: number | null;
  /** The most that an app's tokens may do now. */
  readonly scopes?: readonly string[] | null;
  /** The role of the member for whom an app acts. */
  readonly role?: MemberRole | null;
}

export function revokedState(id: string): CredentialState {
  return { id, generation: 0, revoked: true, expiresAt: null };
}

/** Which credential was revoked. */
export interface Revoked {
  accountId: string;
  credentialId: string;
}

const STATES: Statement = {
  name: 'credential_states',
  text: `
    SELECT id, generation, revoked_at IS NOT NULL AS revoked,
      (extract(epoch FROM expires_at) * 1000)::float8 AS "expiresAt"
    FROM errand.api_keys WHERE id = ANY($1::text[])`,
};

/** Apps, and the built-in server's tokens. A token that was saved as its grant went has ended too. */
const OAUTH_STATES: Statement = {
  name: 'credential_oauth_states',
  text: `
    SELECT a.id, a.generation, a.revoked_at IS NOT NULL AS revoked,
      (extract(epoch FROM a.expires_at) * 1000)::float8 AS "expiresAt", a.scopes,
      coalesce(own.role, outside.role) AS role
    FROM errand.apps a
    LEFT JOIN errand.members own ON own.id = a.member_id
    LEFT JOIN errand.members outside
      ON (outside.account_id, outside.issuer, outside.subject) = (a.account_id, a.issuer, a.subject)
    WHERE a.id = ANY($1::text[])
    UNION ALL
    SELECT r.id, 0, r.grant_id IS NOT NULL AND g.id IS NULL, NULL, NULL, NULL
    FROM errand.oauth_records r LEFT JOIN errand.oauth_records g ON g.id = r.grant_id
    WHERE r.id = ANY($1::text[])`,
};

const EXPIRED: Statement = {
  name: 'credential_expired',
  text: `
    SELECT id FROM errand.api_keys WHERE expires_at > $1 AND expires_at <= $2 AND revoked_at IS NULL
    UNION ALL
    SELECT id FROM errand.apps WHERE expires_at > $1 AND expires_at <= $2 AND revoked_at IS NULL`,
};

const ANNOUNCE: Statement = {
  name: 'credential_announce',
  text: `SELECT pg_notify('${CREDENTIAL_CHANNEL}', $1)`,
};

@Injectable()
export class CredentialStore {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  /** One state for each id, in order. A credential that does not exist reads as revoked. */
  async states(ids: string[], sql: Sql = this.database): Promise<CredentialState[]> {
    const read = async (statement: Statement, ofKeys: boolean): Promise<CredentialState[]> => {
      const wanted = [...new Set(ids)].filter((id) => isKey(id) === ofKeys);
      return wanted.length > 0 ? sql.query(statement, [wanted]) : [];
    };
    const rows = [...(await read(STATES, true)), ...(await read(OAUTH_STATES, false))];
    const found = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => found.get(id) ?? revokedState(id));
  }

  /** The keys and service accounts that ran out after `from`, up to and including `to`. */
  async expiredBetween(from: number, to: number): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(EXPIRED, [new Date(from), new Date(to)]);
    return rows.map(({ id }) => id);
  }

  /** Tells every replica to read the credential again, once the transaction commits. */
  async announce(tx: Sql, credentialId: string): Promise<void> {
    await tx.query(ANNOUNCE, [credentialId]);
  }

  /** Also promises the follow-up work, in the same commit. */
  async announceRevoked(tx: Sql, revoked: Revoked): Promise<void> {
    await this.announce(tx, revoked.credentialId);
    await this.jobs.enqueue(REVOKED_QUEUE, [{ data: revoked }], tx);
  }
}
