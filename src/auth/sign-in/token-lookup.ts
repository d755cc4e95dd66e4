import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { OAuthSettings } from '../../config/settings.js';
import { Batcher } from '../../database/batcher.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import type { Caller } from '../caller.js';
import { hasOAuthServer, resourceOf } from '../oauth/oauth-addresses.js';
import { OutsideTokens } from '../oauth/outside/outside-tokens.js';
import { recordId } from '../oauth/server/record.store.js';
import { TOKEN_MODELS } from '../secrets.js';

const MAX_KNOWN_TOKENS = 50_000;

const CALLERS: Statement = {
  name: 'oauth_records.callers',
  text: `
    SELECT r.id, json_strip_nulls(json_build_object(
      'accountId', a.account_id, 'credentialId', a.id, 'tokenId', r.id,
      'generation', r.payload -> 'extra' -> 'generation',
      'subject', coalesce(a.member_id, a.id), 'clientId', a.client_id,
      'scopes', coalesce(string_to_array(r.payload ->> 'scope', ' '), '{}'),
      'test', a.test, 'operator', FALSE, 'rateLimit', a.rate_limit,
      'expiresAt', (r.payload ->> 'exp')::bigint * 1000)) AS caller
    FROM errand.oauth_records r JOIN errand.apps a ON a.id = r.app_id
    WHERE r.id = ANY($1::text[]) AND rtrim(r.payload ->> 'aud', '/') = rtrim($2, '/')`,
};

/** Finds the caller behind an access token. Whether it still works is for `CredentialStates`. */
@Injectable()
export class TokenLookup {
  private readonly known = new LRUCache<string, Caller>({ max: MAX_KNOWN_TOKENS });
  private readonly lookups = new Batcher<string, Caller | undefined>((ids) => this.load(ids));

  constructor(
    private readonly config: OAuthSettings,
    private readonly database: Database,
    private readonly outside: OutsideTokens,
  ) {}

  cached(hash: string): Caller | undefined {
    return this.known.get(hash);
  }

  /** Whether this has the form of a token that the server accepts, and so is no API key. */
  recognises(token: string): boolean {
    return this.modelOf(token) !== undefined || this.outside.recognises(token);
  }

  async find(token: string, hash: string): Promise<Caller | undefined> {
    const model = this.modelOf(token);
    const caller = await (model
      ? this.lookups.add(recordId(model, token))
      : this.outside.callerOf(token));
    if (caller) this.known.set(hash, Object.freeze(caller));
    return caller;
  }

  private modelOf(token: string): string | undefined {
    if (!hasOAuthServer(this.config)) return undefined;
    return Object.entries(TOKEN_MODELS).find(([, prefix]) => token.startsWith(prefix))?.[0];
  }

  private async load(ids: string[]): Promise<(Caller | undefined)[]> {
    const values = [ids, resourceOf(this.config)];
    const rows = await this.database.query<{ id: string; caller: Caller }>(CALLERS, values);
    const found = new Map(rows.map(({ id, caller }) => [id, caller]));
    return ids.map((id) => found.get(id));
  }
}
