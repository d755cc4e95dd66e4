import type { Request } from 'express';
import Provider, { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { A2aError } from '../../../protocol/errors.js';
import type { ServiceAccounts } from '../apps/service-accounts.js';
import { type ClientDocuments, isDocumentUrl } from './client-documents.js';
import type { RecordStore } from './record.store.js';
import type { TokenRevoker } from './token-revoker.js';

/** A grant's id starts with its app's, so every code and token names its credential. */
function appIdOf(grantId: string): string {
  return grantId.split('.')[0]!;
}

/** Keeps one of the provider's models in PostgreSQL. */
export class RecordAdapter implements Adapter {
  constructor(
    private readonly model: string,
    private readonly records: RecordStore,
    private readonly revoker: TokenRevoker,
    private readonly services: ServiceAccounts,
    private readonly documents: ClientDocuments,
  ) {}

  async upsert(value: string, stored: AdapterPayload, seconds?: number): Promise<void> {
    // The console's session is the only one, so signing out there is signing out.
    if (this.model === 'Session') return;
    await this.records.save(this.model, value, stored, this.appOf(value, stored), seconds);
  }

  async find(value: string): Promise<AdapterPayload | undefined> {
    if (this.model === 'Session') return undefined;
    const record = await this.records.find(this.model, value);
    if (this.model === 'Client') return this.findClient(value, record?.payload);
    return record && { ...record.payload, jti: value, consumed: record.consumed };
  }

  /** The provider's own check for a second use cannot see a race, which counts as one too. */
  async consume(value: string): Promise<void> {
    if (await this.records.consume(this.model, value)) return;
    const grantId = (await this.find(value))?.grantId;
    if (grantId) await this.revoke('Grant', grantId, appIdOf(grantId));
    throw new errors.InvalidGrant('already used');
  }

  async destroy(value: string): Promise<void> {
    // The provider destroys such a token's grant next, which ends all of its tokens in one commit.
    if (this.model === 'AccessToken' || this.model === 'RefreshToken') return;
    const endsAccess = this.model === 'Grant' || this.model === 'ClientCredentials';
    const appId = endsAccess && this.appOf(value, (await this.find(value)) ?? {});
    if (appId) await this.revoke(this.model, value, appId);
    else await this.records.remove(this.model, value);
  }

  /** The provider destroys the grant beside this call, and that removes them all. */
  async revokeByGrantId(): Promise<void> {}

  /** Only sessions have a uid. */
  async findByUid(): Promise<undefined> {}

  /** Only the provider's own device page asks, and the console's is served in its place. */
  async findByUserCode(): Promise<undefined> {}

  /**
   * A document is read when a sign-in starts. What a person has allowed is used from then on, so
   * that an outage of the document's host signs nobody out.
   */
  private async findClient(id: string, kept?: AdapterPayload): Promise<AdapterPayload | undefined> {
    if (!isDocumentUrl(id)) return kept ?? this.services.clientOf(id);
    const context = Provider.ctx;
    if (kept && ['token', 'revocation'].includes(context?.oidc.route ?? '')) return kept;
    const request = context?.res.req as Request | undefined;
    return this.documents.read(id, request).catch((error: unknown) => {
      if (!context || !(error instanceof A2aError)) throw error;
      if (error.kind.httpStatus !== 429) throw new errors.InvalidClient(error.message);
      throw Object.assign(new errors.TemporarilyUnavailable(error.message), { statusCode: 429 });
    });
  }

  private revoke(model: string, value: string, appId: string): Promise<void> {
    const cause = Provider.ctx?.oidc.route === 'revocation' ? 'revoked' : 'reused';
    return this.revoker.revoke(model, value, appId, cause);
  }

  private appOf(value: string, { grantId, clientId }: AdapterPayload): string | undefined {
    if (this.model === 'ClientCredentials') return clientId;
    if (this.model === 'Grant') return appIdOf(value);
    return grantId && appIdOf(grantId);
  }
}
