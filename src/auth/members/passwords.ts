import { Injectable } from '@nestjs/common';
import { AuditLog } from '../../accounts/audit-log.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { isText } from '../../http/text-rules.js';
import { A2aError } from '../../protocol/errors.js';
import { hashSecret } from '../secrets.js';
import { checkedEmail, foldEmail, MAX_EMAIL_LENGTH } from './email-address.js';
import { auditEvent, type Member, MEMBER_COLUMNS } from './member.js';
import { hashPassword, verifyPassword } from './password-hash.js';
import { linkIsSpent, PasswordLinks } from './password-links.js';
import { END_SESSIONS } from './sessions.js';

/** A member who has shown the password that has this hash. */
export type ProvenMember = Member & { readonly passwordHash: string };

// Oldest first, so that accounts which add someone's address later cannot crowd them out.
const CANDIDATES: Statement = {
  name: 'passwords.candidates',
  text: `
    SELECT ${MEMBER_COLUMNS}, m.password_hash AS "passwordHash" FROM errand.members m
    WHERE email = $1 AND issuer IS NULL AND password_hash IS NOT NULL ORDER BY id LIMIT 10`,
};

const SET: Statement = {
  name: 'passwords.set',
  text: `
    UPDATE errand.members m SET password_hash = $3, email = $4, link_hash = NULL
    WHERE id = $1 AND $2 IN (link_hash, password_hash)
    RETURNING ${MEMBER_COLUMNS}, m.password_hash AS "passwordHash"`,
};

/** Checks and sets passwords. Whoever calls it limits the attempts. */
@Injectable()
export class Passwords {
  constructor(
    private readonly database: Database,
    private readonly links: PasswordLinks,
    private readonly audit: AuditLog,
  ) {}

  /** The members who sign in with this address. One address can be a member of several accounts. */
  async candidates(email: string): Promise<ProvenMember[]> {
    const address = foldEmail(email);
    if (!isText(address, MAX_EMAIL_LENGTH)) return [];
    return this.database.query<ProvenMember>(CANDIDATES, [address]);
  }

  /** Those of the candidates who have this password. It takes as long if there are none. */
  async verify(
    candidates: ProvenMember[],
    password: string,
    from?: string,
  ): Promise<ProvenMember[]> {
    if (candidates.length === 0) await verifyPassword(password);
    const proven: ProvenMember[] = [];
    for (const candidate of candidates) {
      if (await verifyPassword(password, candidate.passwordHash)) proven.push(candidate);
    }
    for (const member of proven.length === 0 ? candidates : []) {
      const details = { email: member.email, address: from };
      const event = auditEvent('server', 'member.sign_in_failed', member, details);
      await this.audit.record(this.database, event);
    }
    return proven;
  }

  /** Spends a link. `email` counts only for a member who has none yet. */
  async redeem(token: string, password: string, email: string): Promise<ProvenMember> {
    const holder = await this.links.holderOf(token);
    const address = holder.email ?? checkedEmail(email);
    const member = await this.set(holder.id, hashSecret(token), password, address);
    if (!member) throw linkIsSpent();
    return member;
  }

  async change({ id, email, passwordHash }: ProvenMember, password: string): Promise<ProvenMember> {
    const member = await this.set(id, passwordHash, password, email!);
    if (!member) throw new A2aError('CONFLICT', 'The password has just been changed.');
    return member;
  }

  /** Ends every session. Gives nothing if `proof`, the hash of a link or password, is outdated. */
  private async set(
    id: string,
    proof: string,
    password: string,
    email: string,
  ): Promise<ProvenMember | undefined> {
    const hash = await hashPassword(password);
    return this.database.transaction(async (tx) => {
      const [member] = await tx
        .query<ProvenMember>(SET, [id, proof, hash, email])
        .catch((error: { constraint?: string }) => {
          if (error.constraint !== 'members_by_email') throw error as Error;
          throw new A2aError('CONFLICT', `${email} is already a member.`);
        });
      if (!member) return undefined;
      await tx.query(END_SESSIONS, [id]);
      await this.audit.record(tx, auditEvent(member, 'member.password_set', member));
      return member;
    });
  }
}
