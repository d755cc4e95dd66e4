import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { AuditLog } from '../../accounts/audit-log.js';
import { ClientAddresses } from '../../auth/client-addresses.js';
import { auditActor, type Member } from '../../auth/members/member.js';
import { FIND_SESSION, START_SESSION, SWEEP_SESSIONS } from '../../auth/members/sessions.js';
import { hashSecret } from '../../auth/secrets.js';
import { Clock } from '../../config/clock.js';
import { ConsoleSettings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { Sql } from '../../database/sql.js';
import { A2aError } from '../../protocol/errors.js';
import { ConsoleCookies } from './console-cookies.js';

export const SESSION_COOKIE = 'session';
const SESSION_MS = 12 * 3_600_000;

/** Who is signed in. Each request reads the member afresh, so a change holds at once. */
@Injectable()
export class ConsoleSessions {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly database: Database,
    private readonly cookies: ConsoleCookies,
    private readonly addresses: ClientAddresses,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  async memberOf(request: IncomingMessage): Promise<Member | undefined> {
    const secret = this.cookies.get(request, SESSION_COOKIE);
    if (!secret) return undefined;
    const values = [hashSecret(secret), new Date(this.clock.now()), this.config.passwords];
    return (await this.database.query<Member>(FIND_SESSION, values))[0];
  }

  /** Signs the browser in, in place of any session that it had. */
  async start(response: Response, member: Member & { passwordHash?: string }): Promise<void> {
    const secret = randomBytes(32).toString('base64url');
    const expiresAt = new Date(this.clock.now() + SESSION_MS);
    await this.sweep(this.database, response.req);
    await this.database.transaction(async (tx) => {
      const values = [hashSecret(secret), member.id, expiresAt, member.passwordHash ?? null];
      if ((await tx.query(START_SESSION, values)).length === 0) {
        throw new A2aError('CONFLICT', 'Your membership has just changed. Sign in again.');
      }
      await this.record(tx, response.req, member, 'member.signed_in');
    });
    this.cookies.set(response, SESSION_COOKIE, secret, SESSION_MS);
  }

  async end(response: Response, member: Member): Promise<void> {
    await this.database.transaction(async (tx) => {
      await this.sweep(tx, response.req);
      await this.record(tx, response.req, member, 'member.signed_out');
    });
    this.cookies.clear(response, SESSION_COOKIE);
  }

  /** Deletes the request's own session, and all that have expired. */
  private async sweep(sql: Sql, request: Request): Promise<void> {
    const secret = this.cookies.get(request, SESSION_COOKIE) ?? '';
    await sql.query(SWEEP_SESSIONS, [hashSecret(secret), new Date(this.clock.now())]);
  }

  private record(tx: Sql, request: Request, member: Member, action: string): Promise<void> {
    const details = { address: this.addresses.of(request) };
    const { accountId } = member;
    return this.audit.record(tx, { accountId, actor: auditActor(member), action, details });
  }
}
