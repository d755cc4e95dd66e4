import { Injectable } from '@nestjs/common';
import type { AdapterPayload } from 'oidc-provider';
import type { EntityManager } from 'typeorm';
import { OAuthSettings } from '../../../config/settings.js';
import { Database, sqlOf } from '../../../database/database.js';
import { A2aError, invalidParams } from '../../../protocol/errors.js';
import { type Caller, hasScope } from '../../caller.js';
import { CredentialStates } from '../../credential-states.js';
import { stateOf } from '../../credential.entity.js';
import { type Grant, KeyAuthority } from '../../keys/key-authority.js';
import type { KeyRequest } from '../../keys/key-issuer.js';
import { personBehind } from '../../members/credential-person.js';
import { isMember, type Member } from '../../members/member.js';
import { generateSecret, hashSecret, hintOf } from '../../secrets.js';
import { hasOAuthServer } from '../oauth-addresses.js';
import { TokenScopes } from '../token-scopes.js';
import { App, APP_ID, newApp } from './app.entity.js';
import { AppsService } from './apps.service.js';

/** A service account with its secret, which exists nowhere else. */
export interface IssuedServiceAccount {
  readonly app: App;
  readonly secret: string;
}

/** An account's own OAuth clients, which get tokens by client credentials. */
@Injectable()
export class ServiceAccounts {
  constructor(
    private readonly config: OAuthSettings,
    private readonly database: Database,
    private readonly apps: AppsService,
    private readonly authority: KeyAuthority,
    private readonly states: CredentialStates,
    private readonly scopes: TokenScopes,
  ) {}

  create(actor: Caller | Member, request: KeyRequest): Promise<IssuedServiceAccount> {
    return this.database.ormTransaction(async (manager) => {
      const held = await this.grantOf(manager, actor);
      const scopes =
        request.scopes ?? this.scopes.everyday().filter((each) => hasScope(held, each));
      this.assertKnown(scopes);
      const grant = this.authority.handOn(held, { ...request, scopes, operator: false });

      const { secret, ...stored } = newSecret();
      const { operator, ...limits } = grant;
      const app = newApp({
        ...limits,
        ...stored,
        kind: 'service',
        accountId: actor.accountId,
        name: request.name,
        scopes: [...grant.scopes!],
        createdBy: isMember(actor) ? null : actor.credentialId,
        madeBy: await personBehind(sqlOf(manager), actor),
      });
      app.clientId = app.id;
      await manager.insert(App, app);
      await this.apps.record(sqlOf(manager), actor, 'app.created', app, { scopes: app.scopes });
      return { app, secret };
    });
  }

  /** Replaces the secret and ends its tokens. The account keeps its id, and so its tasks. */
  async rotate(actor: Caller | Member, id: string): Promise<IssuedServiceAccount> {
    const issued = await this.database.ormTransaction((manager) =>
      this.rotateIn(manager, actor, id),
    );
    await this.states.reread(id);
    return issued;
  }

  async rotateIn(
    manager: EntityManager,
    actor: Caller | Member,
    id: string,
  ): Promise<IssuedServiceAccount> {
    await this.grantOf(manager, actor);
    const app = await this.apps.lock(manager, actor, id);
    if (app.kind !== 'service') {
      throw new A2aError('CONFLICT', 'Only a service account has a secret.');
    }
    const ending = this.states.endingOf(stateOf(app));
    if (ending) throw new A2aError('CONFLICT', `It is ${ending}. Create a new one.`);
    // Any other key could gain scopes by it, or get out from under its own spend caps.
    if (!isMember(actor) && actor.credentialId !== app.createdBy) {
      throw new A2aError(
        'FORBIDDEN',
        'Only the key that made it, or an owner in the console, rotates it.',
      );
    }
    const { secret, ...stored } = newSecret();
    const rotatedBy = await personBehind(sqlOf(manager), actor);
    const change = { ...stored, rotatedBy, generation: app.generation + 1 };
    await manager.update(App, { id }, change);
    await this.apps.record(sqlOf(manager), actor, 'app.rotated', app);
    return { app: { ...app, ...change }, secret };
  }

  /** The service account as a client of the authorization server. */
  async clientOf(id: string): Promise<AdapterPayload | undefined> {
    const where = { id, kind: 'service' } as const;
    const app = APP_ID.test(id) && (await this.database.orm.manager.findOneBy(App, where));
    if (!app || this.states.endingOf(stateOf(app))) return undefined;
    return {
      client_id: id,
      client_secret: app.secretHash!,
      grant_types: ['client_credentials'],
      response_types: [],
      redirect_uris: [],
      granted: app.scopes,
      generation: app.generation,
    };
  }

  private async grantOf(manager: EntityManager, actor: Caller | Member): Promise<Grant> {
    if (!hasOAuthServer(this.config)) {
      throw new A2aError(
        'CONFLICT',
        'The built-in OAuth server is off, so it has no service accounts.',
      );
    }
    return this.authority.grantOf(manager, actor);
  }

  private assertKnown(scopes: readonly string[]): void {
    const known = this.scopes.all();
    if (scopes.length > 0 && scopes.every((scope) => known.includes(scope))) return;
    const description = `must list one or more of ${known.join(', ')}`;
    throw invalidParams({ field: 'scopes', description });
  }
}

function newSecret(): Pick<App, 'secretHash' | 'hint'> & { secret: string } {
  const secret = generateSecret('secret');
  return { secret, secretHash: hashSecret(secret), hint: hintOf(secret) };
}
