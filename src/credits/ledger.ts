import { Injectable } from '@nestjs/common';
import { AccountProfiles } from '../accounts/account-profiles.js';
import type { Standing } from '../accounts/account.entity.js';
import { AuditLog } from '../accounts/audit-log.js';
import type { Caller } from '../auth/caller.js';
import { type Actor, auditEvent } from '../auth/members/member.js';
import { Clock } from '../config/clock.js';
import { CreditSettings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Sql, Statement } from '../database/sql.js';
import { A2aError } from '../protocol/errors.js';
import { type Balance, book, lockBalances, openBalance } from './ledger.store.js';
import { type Price, priceIn } from './price.js';
import {
  accountStopped,
  capExceeded,
  insufficientCredits,
  testKeyCannotSpend,
} from './refusals.js';
import { bindingCaps, tightestCap } from './spend-caps.store.js';

/** Credits that a task wants set aside. */
export interface Reservation {
  readonly caller: Caller;
  readonly taskId: string;
  readonly amount: number;
  /** The task's whole reservation, `amount` included. */
  readonly total: number;
}

/** Credits that leave a task's reservation: spent, or returned to the account. */
export interface Movement {
  readonly accountId: string;
  readonly credentialId: string;
  readonly taskId: string;
  readonly kind: 'charge' | 'release';
  readonly amount: number;
  readonly label?: string;
}

/** What a grant can say beside its amount. */
export interface GrantDetails {
  /** A grant with an id that the account has had before adds nothing. */
  readonly id?: string;
  readonly note?: string;
}

interface Funds {
  readonly standing: Standing;
  readonly available: number | null;
}

const LOCK_FUNDS: Statement = {
  name: 'credits.lock-funds',
  text: `
    SELECT standing,
      (SELECT available::float8 FROM errand.credit_balances WHERE account_id = $1
        FOR NO KEY UPDATE) AS available
    FROM errand.accounts WHERE id = $1`,
};

const READ_FUNDS: Statement = {
  name: 'credits.read-funds',
  text: `
    SELECT standing,
      (SELECT available::float8 FROM errand.credit_balances WHERE account_id = $1) AS available
    FROM errand.accounts WHERE id = $1`,
};

const BALANCE: Statement = {
  name: 'credits.balance',
  text: `
    SELECT available::float8, reserved::float8 FROM errand.credit_balances WHERE account_id = $1`,
};

const GRANTED: Statement = {
  name: 'credits.granted',
  text: 'SELECT amount::float8 FROM errand.credit_entries WHERE account_id = $1 AND grant_id = $2',
};

/**
 * The credits of accounts. Each change is part of its caller's transaction, under the account's
 * lock.
 */
@Injectable()
export class Ledger {
  constructor(
    private readonly config: CreditSettings,
    private readonly database: Database,
    private readonly profiles: AccountProfiles,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  /** Sets credits aside, or throws a `Refusal` having written nothing. @internal */
  async reserve(tx: Sql, { caller, taskId, amount, total }: Reservation): Promise<void> {
    assertWhole(amount);
    if (amount === 0) return;
    const now = await this.requireRoom(tx, LOCK_FUNDS, { caller, amount, total });
    const { accountId, credentialId } = caller;
    await book(tx, [{ accountId, credentialId, taskId, kind: 'reserve', amount }], now);
  }

  /** Throws the `Refusal` that a reservation of one credit would get. @internal */
  async requireCredit(caller: Caller): Promise<void> {
    await this.requireRoom(this.database, READ_FUNDS, { caller, amount: 1, total: 1 });
  }

  /** Gives the time as of which the caps were checked. */
  private async requireRoom(
    tx: Sql,
    funds: Statement,
    { caller, amount, total }: Omit<Reservation, 'taskId'>,
  ): Promise<number> {
    if (caller.test) throw testKeyCannotSpend();
    const { standing, available } = (await tx.query<Funds>(funds, [caller.accountId]))[0]!;
    if (standing !== 'active') throw accountStopped(standing);
    if (amount > (available ?? 0)) throw insufficientCredits(amount, available ?? 0);

    // A statement of its own, so that it sees what the lock's last holder committed.
    const now = this.clock.now();
    const cap = tightestCap(await bindingCaps(tx, caller, now), total - amount);
    if (cap && cap.used + amount > cap.limit) throw capExceeded(caller, cap, amount);
    return now;
  }

  /**
   * Books a commit's charges and returns in two statements. They were reserved, so none is refused.
   * @internal
   */
  async apply(tx: Sql, movements: readonly Movement[]): Promise<void> {
    movements.forEach(({ amount }) => assertWhole(amount));
    const entries = movements.filter(({ amount }) => amount > 0);
    if (entries.length === 0) return;
    await lockBalances(tx, [...new Set(entries.map(({ accountId }) => accountId))]);
    await book(tx, entries, this.clock.now());
  }

  /** Adds credits to an account. `sql` is a transaction, or the database for one of its own. */
  async grant(
    sql: Sql,
    accountId: string,
    amount: number,
    actor: Actor,
    { id, note }: GrantDetails = {},
  ): Promise<void> {
    if (sql === this.database) {
      return this.database.transaction((tx) =>
        this.grant(tx, accountId, amount, actor, { id, note }),
      );
    }
    assertWhole(amount);
    if (amount === 0) return;
    const { available, reserved } = await openBalance(sql, accountId);
    const [earlier] = id ? await sql.query<{ amount: number }>(GRANTED, [accountId, id]) : [];
    if (earlier?.amount === amount) return;
    if (earlier) {
      throw new A2aError('CONFLICT', `An earlier grant with this id was for ${earlier.amount}.`);
    }
    if (!Number.isSafeInteger(available + reserved + amount)) {
      throw new A2aError(
        'CONFLICT',
        `An account holds at most ${Number.MAX_SAFE_INTEGER} credits.`,
      );
    }
    const entry = { accountId, kind: 'grant', amount, label: note, grantId: id } as const;
    await book(sql, [entry], this.clock.now());
    const details = { amount, id, note };
    await this.audit.record(sql, auditEvent(actor, 'credits.granted', { accountId }, details));
  }

  /** An account's available and reserved credits. */
  async balance(accountId: string): Promise<Balance> {
    const [balance] = await this.database.query<Balance>(BALANCE, [accountId]);
    return balance ?? { available: 0, reserved: 0 };
  }

  /** What credits cost in the account's currency. */
  async priceOf(accountId: string, credits: number): Promise<Price> {
    assertWhole(credits);
    return (await this.pricesOf(accountId))(credits);
  }

  /** Prices many amounts with one look at the account. */
  async pricesOf(accountId: string): Promise<(credits: number) => Price> {
    const { currency } = await this.profiles.get(accountId);
    return (credits) => priceIn(this.config.creditPrices, currency, credits);
  }
}

function assertWhole(credits: number): void {
  if (!Number.isSafeInteger(credits) || credits < 0) {
    throw new RangeError(`Credits are whole numbers from 0 up, which ${credits} is not.`);
  }
}
