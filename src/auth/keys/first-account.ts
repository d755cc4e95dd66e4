import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Account } from '../../accounts/account.entity.js';
import { AccountsService } from '../../accounts/accounts.service.js';
import { isLoopback } from '../../config/loopback.js';
import { AccessSettings } from '../../config/settings.js';
import { Database, sqlOf } from '../../database/database.js';
import { PasswordLinks } from '../members/password-links.js';
import { type IssuedKey, KeyIssuer } from './key-issuer.js';

/** Makes the first account and its operator key, once in the life of a database. */
@Injectable()
export class FirstAccount implements OnModuleInit {
  /** Set only on the boot that generated it. Whoever starts the server shows it. */
  generatedKey?: string;
  /** The link that sets the owner's password. Set only on the first boot, and only on loopback. */
  setupUrl?: string;
  /** Whether the output goes to a person at this machine, and so may show a secret. */
  attended: boolean;

  private readonly logger = new Logger(FirstAccount.name);

  constructor(
    private readonly config: AccessSettings,
    private readonly database: Database,
    private readonly accounts: AccountsService,
    private readonly issuer: KeyIssuer,
    private readonly links: PasswordLinks,
  ) {
    this.attended = isLoopback(config.host);
  }

  async onModuleInit(): Promise<void> {
    if (await this.database.orm.manager.exists(Account)) return;
    const { bootstrapKey } = this.config;
    if (!bootstrapKey && !this.attended) {
      // The output of a deployed server goes to log collectors, which is no place for a key.
      this.logger.warn(
        'There is no account, so nobody can sign in. Set ERRAND_BOOTSTRAP_KEY, or run: ' +
          'errand accounts create --name <name> --operator',
      );
      return;
    }
    const issued = await this.database.ormTransaction((manager) => this.createOnce(manager));
    if (!bootstrapKey) this.generatedKey = issued?.secret;
  }

  private async createOnce(manager: EntityManager): Promise<IssuedKey | undefined> {
    // Replicas that boot together take turns here; reads and references to accounts go on.
    await manager.query('LOCK TABLE errand.accounts IN SHARE ROW EXCLUSIVE MODE');
    if (await manager.exists(Account)) return undefined;
    const account = await this.accounts.create(manager, 'Default');
    if (this.config.passwords && this.attended) {
      const owner = { accountId: account.id, role: 'owner' } as const;
      this.setupUrl = (await this.links.invite(sqlOf(manager), 'server', owner)).url;
    }
    const request = { name: 'Bootstrap key', operator: true };
    return this.issuer.issue(manager, 'server', account.id, request, this.config.bootstrapKey);
  }
}
