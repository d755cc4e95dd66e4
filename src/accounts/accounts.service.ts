import { Injectable } from '@nestjs/common';
import { type EntityManager, MoreThan } from 'typeorm';
import { Clock } from '../config/clock.js';
import { AccountSettings } from '../config/settings.js';
import { Database, sqlOf } from '../database/database.js';
import type { Sql } from '../database/sql.js';
import { type FeatureChanges, withFeatures } from './account-features.js';
import { AccountProfiles, noSuchAccount } from './account-profiles.js';
import { Account, type Standing } from './account.entity.js';
import { type AuditActor, AuditLog } from './audit-log.js';
import { idPattern, newId } from './prefixed-id.js';
import { assertCurrent, type Versioned, versionOf } from './versions.js';

export const ACCOUNT_ID = idPattern('acct');

/** What is left out stays as it is. */
export interface AccountChanges extends Versioned {
  readonly name?: string;
  readonly plan?: string;
  readonly features?: FeatureChanges;
  readonly currency?: string;
  readonly standing?: Standing;
}

export function accountVersion({ name, plan, features, currency, standing }: Account): string {
  return versionOf(name, plan, Object.entries(features).sort(), currency, standing);
}

type CreatedHandler = (tx: Sql, account: Account) => Promise<void>;

const SYSTEM: AuditActor = { kind: 'system' };

/** Reads and changes accounts. It checks nobody's permission, so its user must. */
@Injectable()
export class AccountsService {
  private readonly handlers: CreatedHandler[] = [];

  constructor(
    private readonly database: Database,
    private readonly profiles: AccountProfiles,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
    private readonly config: AccountSettings,
  ) {}

  /**
   * Joins each new account's transaction. Call it in a constructor, to see the first account too.
   * @internal
   */
  onCreated(handler: CreatedHandler): void {
    this.handlers.push(handler);
  }

  /** Takes a transaction, so that an account is never left without its first credential. @internal */
  async create(
    manager: EntityManager,
    name: string,
    { plan, currency, features }: AccountChanges = {},
    actor: AuditActor = SYSTEM,
  ): Promise<Account> {
    const { startingPlan, startingFeatures } = this.config;
    const account: Account = {
      id: newId('acct'),
      name,
      plan: plan ?? startingPlan,
      features: withFeatures(
        Object.fromEntries(startingFeatures.map((name) => [name, true])),
        features ?? {},
      ),
      currency: currency ?? 'USD',
      standing: 'active',
      createdAt: new Date(this.clock.now()),
    };
    await manager.insert(Account, account);
    const tx = sqlOf(manager);
    const details = { name, plan: account.plan };
    await this.audit.record(tx, {
      accountId: account.id,
      actor,
      action: 'account.created',
      details,
    });
    for (const handle of this.handlers) await handle(tx, account);
    return account;
  }

  /** Holds on this replica at once, and on the others within two seconds. */
  async update(id: string, changes: AccountChanges, actor: AuditActor = SYSTEM): Promise<Account> {
    const account = await this.database.ormTransaction(async (manager) => {
      const lock = { mode: 'for_no_key_update' } as const;
      const before =
        ACCOUNT_ID.test(id) && (await manager.findOne(Account, { where: { id }, lock }));
      if (!before) throw noSuchAccount(id);
      assertCurrent(changes, accountVersion(before), 'The settings');
      const settings = {
        name: changes.name ?? before.name,
        plan: changes.plan ?? before.plan,
        features: withFeatures(before.features, changes.features ?? {}),
        currency: changes.currency ?? before.currency,
        standing: changes.standing ?? before.standing,
      };
      const changed = Object.entries(settings).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key as keyof Account]),
      );
      if (changed.length === 0) return before;
      await manager.update(Account, { id }, settings);
      await this.audit.record(sqlOf(manager), {
        accountId: id,
        actor,
        action: 'account.updated',
        details: Object.fromEntries(changed),
      });
      return { ...before, ...settings };
    });
    this.profiles.learn(account, performance.now());
    return account;
  }

  /** The account with this id. */
  async get(id: string): Promise<Account> {
    const account = await this.find(id);
    if (!account) throw noSuchAccount(id);
    return account;
  }

  async find(id: string): Promise<Account | null> {
    return ACCOUNT_ID.test(id) ? this.database.orm.manager.findOneBy(Account, { id }) : null;
  }

  /** Oldest first. Without a limit, all of them. */
  list(limit?: number, afterId: string = ''): Promise<Account[]> {
    return this.database.orm.manager.find(Account, {
      where: { id: MoreThan(afterId) },
      order: { id: 'ASC' },
      take: limit,
    });
  }
}
