import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock } from '../../config/clock.js';
import { InvalidToken } from '../../http/challenge.js';
import type { Caller } from '../caller.js';
import type { ClientAddress } from '../client-addresses.js';
import { CredentialStates, invalidToken } from '../credential-states.js';
import { withinState } from '../oauth/token-scopes.js';
import { hashSecret, looksIssued } from '../secrets.js';
import { FailedSignIns } from './failed-sign-ins.js';
import { KeyLookup } from './key-lookup.js';
import { SlowLookups } from './slow-lookups.js';
import { TokenLookup } from './token-lookup.js';

const MAX_FOREIGN_TOKENS = 50_000;

/** Asks the team's authenticators who is calling. */
export type OtherSignIn = () => Promise<Caller | undefined>;

/** Turns a bearer token into a caller, for any transport. */
@Injectable()
export class BearerTokens {
  private readonly slowly = new SlowLookups();
  /** The hashes of tokens that are not Errand's and came with a good call. They need no lookup. */
  private readonly foreign = new LRUCache<string, true>({ max: MAX_FOREIGN_TOKENS });

  constructor(
    private readonly keys: KeyLookup,
    private readonly states: CredentialStates,
    private readonly tokens: TokenLookup,
    private readonly failures: FailedSignIns,
    private readonly clock: Clock,
  ) {}

  /** Throws a 401, or a 429 once the address has failed too often. A database error is neither. */
  async authenticate(token: string, address: ClientAddress, other?: OtherSignIn): Promise<Caller> {
    try {
      const hash = hashSecret(token);
      const caller =
        this.keys.cached(hash) ??
        this.tokens.cached(hash) ??
        (await (other && !looksIssued(token)
          ? this.lookUpOrAsk(hash, () => this.lookUp(token, hash, address), other)
          : this.lookUp(token, hash, address)));
      if (!caller) throw invalidToken('unknown');
      return await this.check(caller);
    } catch (error) {
      throw error instanceof InvalidToken ? this.failures.count(error, address) : error;
    }
  }

  private lookUp(token: string, hash: string, address: ClientAddress): Promise<Caller | undefined> {
    const find = (): Promise<Caller | undefined> =>
      this.tokens.recognises(token) ? this.tokens.find(token, hash) : this.keys.find(hash);
    return this.failures.isAtLimit(address) ? this.slowly.add(hash, find) : find();
  }

  /** A token that Errand knows goes before a session or a header that came with it. */
  private async lookUpOrAsk(
    hash: string,
    lookUp: () => Promise<Caller | undefined>,
    other: OtherSignIn,
  ): Promise<Caller | undefined> {
    if (this.foreign.get(hash)) return (await other()) ?? lookUp();
    let refusal: InvalidToken | undefined;
    try {
      const own = await lookUp();
      if (own) return own;
    } catch (error) {
      if (!(error instanceof InvalidToken)) throw error;
      refusal = error;
    }
    const caller = await other();
    if (!caller) throw refusal ?? invalidToken('unknown');
    this.foreign.set(hash, true);
    return caller;
  }

  private async check(caller: Caller): Promise<Caller> {
    const { credentialId, generation, tokenId, expiresAt = Infinity } = caller;
    if (expiresAt <= this.clock.now()) throw invalidToken('expired');
    if (tokenId && (await this.states.get(tokenId)).revoked) throw invalidToken('revoked');
    const state = await this.states.get(credentialId);
    const ending = this.states.endingOf(state, generation);
    if (ending) throw invalidToken(ending);
    return withinState(caller, state);
  }
}
