import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Clock } from '../../config/clock.js';
import { AccessSettings } from '../../config/settings.js';
import { sqlOf } from '../../database/database.js';
import { A2aError, invalidParams } from '../../protocol/errors.js';
import { CredentialStates, invalidToken } from '../credential-states.js';
import { CredentialStore } from '../credential.store.js';
import { type Actor, isMember } from '../members/member.js';
import { MembersService } from '../members/members.service.js';
import { requireScope } from '../scopes.js';

/** What a key may do. */
export interface Grant {
  /** Null is unrestricted. */
  readonly scopes: readonly string[] | null;
  readonly test: boolean;
  readonly operator: boolean;
  /** Null is the server's limit. */
  readonly rateLimit: number | null;
  readonly expiresAt: Date | null;
}

/** Whatever is left out is the maker's own, except that being an operator must be asked for. */
export type GrantRequest = { readonly [Field in keyof Grant]?: Grant[Field] | null };

/** What the server and the `errand` command act with. */
const FULL_GRANT: Grant = {
  scopes: null,
  test: false,
  operator: true,
  rateLimit: null,
  expiresAt: null,
};

/** Says what an actor holds at this moment, and what it can hand on. */
@Injectable()
export class KeyAuthority {
  constructor(
    private readonly config: AccessSettings,
    private readonly store: CredentialStore,
    private readonly states: CredentialStates,
    private readonly members: MembersService,
    private readonly clock: Clock,
  ) {}

  /** The grant of a new credential. Throws if the request asks for more than its maker holds. */
  handOn(held: Grant, request: GrantRequest): Grant {
    // An invalid date, such as that of a leap second, fails this too.
    if (request.expiresAt && !(request.expiresAt.getTime() > this.clock.now())) {
      throw invalidParams({ field: 'expiresAt', description: 'must be a time in the future' });
    }
    const grant: Grant = {
      scopes: request.scopes ? [...new Set(request.scopes)] : held.scopes,
      test: request.test ?? held.test,
      operator: request.operator ?? false,
      rateLimit: request.rateLimit ?? held.rateLimit,
      expiresAt: request.expiresAt ?? held.expiresAt,
    };
    this.assertWithin(grant, held);
    return grant;
  }

  /** Throws a 403 that names the first thing which `grant` has and `holder` does not. */
  assertWithin(grant: Grant, holder: Grant): void {
    if (grant.operator && !holder.operator) throw exceeds('Only an operator gets an operator key.');
    if (holder.test && !grant.test) throw exceeds('A test key cannot get a live key.');

    if (holder.scopes && !grant.scopes) {
      throw exceeds('A key with a list of scopes cannot get an unrestricted key.');
    }
    for (const scope of grant.scopes ?? []) requireScope(holder, scope);

    if (holder.expiresAt && (!grant.expiresAt || grant.expiresAt > holder.expiresAt)) {
      const end = holder.expiresAt.toISOString();
      throw exceeds(`This key expires at ${end}, and cannot get a key that lasts longer.`);
    }

    // The server's limit is the operator's own choice, so it does not bind an operator.
    const ceiling = holder.rateLimit ?? (holder.operator ? Infinity : this.config.rateLimit);
    if ((grant.rateLimit ?? this.config.rateLimit) > ceiling) {
      throw exceeds(`This key has ${ceiling} calls a minute, and cannot get a key with more.`);
    }
  }

  /**
   * Reads the database and not the cache. A leaked secret could otherwise use the moment before a
   * replica hears of its revocation to get a new one. It also takes turns with a member's removal,
   * which must see every secret that they got, so call it before locking a credential.
   */
  async grantOf(manager: EntityManager, actor: Actor): Promise<Grant> {
    if (actor === 'server') return FULL_GRANT;
    const tx = sqlOf(manager);
    await this.members.lockAccount(tx, actor.accountId);
    if (isMember(actor)) {
      if ((await this.members.find(actor.id, tx))?.role === 'owner')
        return { ...FULL_GRANT, operator: false };
      throw new A2aError('FORBIDDEN', 'Only an owner manages API keys.');
    }
    const state = (await this.store.states([actor.credentialId], tx))[0]!;
    const ending = this.states.endingOf(state, actor.generation);
    if (ending) throw invalidToken(ending);
    return {
      scopes: actor.scopes,
      test: actor.test,
      operator: actor.operator,
      rateLimit: actor.rateLimit ?? null,
      expiresAt: state.expiresAt === null ? null : new Date(state.expiresAt),
    };
  }
}

function exceeds(message: string): A2aError {
  return new A2aError('FORBIDDEN', message);
}
