import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Account } from '../../accounts/account.entity.js';
import { type AccountChanges, AccountsService } from '../../accounts/accounts.service.js';
import { AuditLog } from '../../accounts/audit-log.js';
import { newId } from '../../accounts/prefixed-id.js';
import { Clock } from '../../config/clock.js';
import { Database, sqlOf } from '../../database/database.js';
import { invalidParams } from '../../protocol/errors.js';
import { personBehind } from '../members/credential-person.js';
import { checkedEmail } from '../members/email-address.js';
import { type Actor, auditActor, auditEvent, isMember } from '../members/member.js';
import { PasswordLinks } from '../members/password-links.js';
import { ScopeCatalogue } from '../scope-catalogue.js';
import { generateSecret, hashSecret, hintOf } from '../secrets.js';
import { ApiKey } from './api-key.entity.js';
import { type GrantRequest, KeyAuthority } from './key-authority.js';

export interface KeyRequest extends GrantRequest {
  readonly name: string;
}

/** A key with its secret, which exists nowhere else. */
export interface IssuedKey {
  readonly key: ApiKey;
  readonly secret: string;
}

export interface AccountRequest extends AccountChanges {
  readonly ownerEmail?: string;
  /** Whether its first key is an operator. */
  readonly operator?: boolean;
}

export interface CreatedAccount extends IssuedKey {
  readonly account: Account;
  /** The link that sets the owner's password, if an owner was named. */
  readonly setupUrl?: string;
}

/** Makes keys, and accounts together with their first key. */
@Injectable()
export class KeyIssuer {
  constructor(
    private readonly database: Database,
    private readonly accounts: AccountsService,
    private readonly authority: KeyAuthority,
    private readonly catalogue: ScopeCatalogue,
    private readonly links: PasswordLinks,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  createKey(actor: Actor, accountId: string, request: KeyRequest): Promise<IssuedKey> {
    return this.database.ormTransaction((manager) =>
      this.issue(manager, actor, accountId, request),
    );
  }

  createAccount(
    actor: Actor,
    name: string,
    { ownerEmail, operator, ...settings }: AccountRequest = {},
  ): Promise<CreatedAccount> {
    return this.database.ormTransaction(async (manager) => {
      const account = await this.accounts.create(manager, name, settings, auditActor(actor));
      const issued = await this.issue(manager, actor, account.id, { name: 'First key', operator });
      if (!ownerEmail) return { ...issued, account };
      const email = checkedEmail(ownerEmail, 'ownerEmail');
      const owner = { accountId: account.id, email, role: 'owner' } as const;
      const { url } = await this.links.invite(sqlOf(manager), 'server', owner);
      return { ...issued, account, setupUrl: url };
    });
  }

  /** Makes a key in a running transaction, with a chosen secret or a generated one. */
  async issue(
    manager: EntityManager,
    actor: Actor,
    accountId: string,
    request: KeyRequest,
    chosenSecret?: string,
  ): Promise<IssuedKey> {
    this.assertKnown(request.scopes ?? []);
    const grant = this.authority.handOn(await this.authority.grantOf(manager, actor), request);

    const secret = chosenSecret ?? generateSecret(grant.test ? 'test' : 'live');
    const key: ApiKey = {
      ...grant,
      id: newId('key'),
      accountId,
      name: request.name,
      hash: hashSecret(secret),
      hint: chosenSecret ? null : hintOf(secret),
      generation: 1,
      scopes: grant.scopes && [...grant.scopes],
      createdBy: actor === 'server' || isMember(actor) ? null : actor.credentialId,
      memberId: null,
      madeBy: await personBehind(sqlOf(manager), actor),
      rotatedBy: null,
      holderId: null,
      createdAt: new Date(this.clock.now()),
      rotatedAt: null,
      revokedAt: null,
    };
    await manager.insert(ApiKey, key);
    const details = { name: key.name, scopes: key.scopes, test: key.test, operator: key.operator };
    await this.audit.record(sqlOf(manager), auditEvent(actor, 'key.created', key, details));
    return { key, secret };
  }

  private assertKnown(scopes: readonly string[]): void {
    for (const [index, scope] of scopes.entries()) {
      if (this.catalogue.has(scope)) continue;
      const known = Object.keys(this.catalogue.all()).join(', ');
      const description = `"${scope}" is not a scope; the scopes are ${known}`;
      throw invalidParams({ field: `scopes[${index}]`, description });
    }
  }
}
