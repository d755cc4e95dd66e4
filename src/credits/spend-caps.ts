import { Injectable } from '@nestjs/common';
import { AuditLog } from '../accounts/audit-log.js';
import { assertCurrent, type Versioned } from '../accounts/versions.js';
import type { Caller } from '../auth/caller.js';
import { type Actor, auditEvent, isMember } from '../auth/members/member.js';
import { Clock } from '../config/clock.js';
import { Database } from '../database/database.js';
import type { Sql } from '../database/sql.js';
import { A2aError } from '../protocol/errors.js';
import { dayOf } from './holders.js';
import { openBalance } from './ledger.store.js';
import * as store from './spend-caps.store.js';
import { CAP_PERIODS, type Caps, type HolderCaps, loosensCaps } from './spend-caps.store.js';

/** An account, or one of its credentials or members. */
export interface CapHolder {
  readonly accountId: string;
  readonly id: string;
}

/** Null removes a cap, and one that is left out stays. */
type CapsChange = Partial<Caps> & Versioned;

/** Limits what accounts, members and credentials spend. `Ledger.reserve` enforces them. */
@Injectable()
export class SpendCaps {
  constructor(
    private readonly database: Database,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  /** The caps of an account or a credential. */
  async get(id: string, sql: Sql = this.database): Promise<Caps> {
    return (await sql.query<Caps>(store.GET, [id]))[0] ?? store.NO_CAPS;
  }

  /** One row for each of these holders, in order, capped or not. */
  withUse(accountId: string, holderIds: string[]): Promise<HolderCaps[]> {
    return this.database.query(store.OF_HOLDERS, [accountId, holderIds, dayOf(this.clock.now())]);
  }

  async of({ accountId, id }: CapHolder): Promise<HolderCaps> {
    return (await this.withUse(accountId, [id]))[0]!;
  }

  /** A member's right to do this is for their page to check. */
  set(holder: CapHolder, change: CapsChange, actor: Actor): Promise<void> {
    return this.database.transaction((tx) => this.setIn(tx, holder, change, actor));
  }

  async setIn(tx: Sql, holder: CapHolder, change: CapsChange, actor: Actor): Promise<void> {
    const { accountId, id } = holder;
    await openBalance(tx, accountId);
    const before = await this.get(id, tx);
    const { perTask = before.perTask, perDay = before.perDay, perMonth = before.perMonth } = change;
    const after = { perTask, perDay, perMonth };
    if (CAP_PERIODS.every((period) => before[period] === after[period])) return;
    assertCurrent(change, store.capsVersion(before), 'The caps');

    const loosened = loosensCaps(before, after);
    if (loosened && actor !== 'server' && !isMember(actor) && actor.accountId === accountId) {
      await this.assertMayLoosen(tx, actor, id);
    }
    const memberId = isMember(actor) ? actor.id : null;
    await tx.query(store.PUT, [id, accountId, perTask, perDay, perMonth, memberId]);
    await this.audit.record(tx, auditEvent(actor, 'caps.changed', holder, { before, after }));
  }

  /** Throws unless every cap that binds the caller also binds another credential of its account. */
  async assertBoundAlike(tx: Sql, caller: Caller, credentialId: string): Promise<void> {
    const now = this.clock.now();
    const own = await store.bindingCaps(tx, caller, now);
    const theirs = await store.bindingCaps(tx, { ...caller, credentialId }, now);
    const shared = new Set(theirs.map(({ holderId }) => holderId));
    if (own.every(({ holderId }) => shared.has(holderId))) return;
    throw new A2aError(
      'FORBIDDEN',
      'This credential has spend caps, so it can do this only to credentials under the same caps.',
    );
  }

  private async assertMayLoosen(tx: Sql, caller: Caller, holderId: string): Promise<void> {
    const values = [caller.accountId, caller.credentialId, holderId];
    if ((await tx.query(store.SPENDS_FOR, values)).length > 0) {
      throw new A2aError(
        'FORBIDDEN',
        'A credential cannot loosen caps that bind it. An owner can, in the console.',
      );
    }
    await this.assertBoundAlike(tx, caller, holderId);
  }
}
