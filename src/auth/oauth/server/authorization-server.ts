import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import type Provider from 'oidc-provider';
import { OAuthSettings } from '../../../config/settings.js';
import { A2aError } from '../../../protocol/errors.js';
import { ServiceAccounts } from '../apps/service-accounts.js';
import { hasOAuthServer } from '../oauth-addresses.js';
import { TokenScopes } from '../token-scopes.js';
import { ClientDocuments } from './client-documents.js';
import { unansweredErrors } from './oauth-error.js';
import { type Keys, ProviderKeys } from './provider-keys.js';
import { RecordStore } from './record.store.js';
import { TokenRevoker } from './token-revoker.js';

/** The built-in authorization server. oidc-provider is loaded by the first request that needs it. */
@Injectable()
export class AuthorizationServer {
  private readonly providers = new WeakMap<Keys, Provider>();

  constructor(
    private readonly config: OAuthSettings,
    private readonly keys: ProviderKeys,
    private readonly scopes: TokenScopes,
    private readonly records: RecordStore,
    private readonly revoker: TokenRevoker,
    private readonly services: ServiceAccounts,
    private readonly documents: ClientDocuments,
  ) {}

  assertOn(): void {
    if (!hasOAuthServer(this.config)) {
      throw new A2aError('NOT_FOUND', 'The built-in OAuth server is off.');
    }
  }

  /** A provider's keys are fixed, and all its state is in the database, so new keys get a new one. */
  async provider(): Promise<Provider> {
    this.assertOn();
    const [{ createProvider }, { RecordAdapter }, keys] = await Promise.all([
      import('./create-provider.js'),
      import('./record-adapter.js'),
      this.keys.current(),
    ]);
    const provider =
      this.providers.get(keys) ??
      createProvider(this.config, keys, this.scopes, (model) => {
        return new RecordAdapter(model, this.records, this.revoker, this.services, this.documents);
      });
    this.providers.set(keys, provider);
    return provider;
  }

  /**
   * Has the provider answer a copy of the request with this URL and body. The copy is the same
   * whether or not a host application has a path prefix or a body parser.
   */
  async serve(request: Request, response: Response, url: string, body: string = ''): Promise<void> {
    const bytes = Buffer.from(body);
    const { 'transfer-encoding': _chunked, ...headers } = request.headers;
    const copy = Object.assign(Readable.from([bytes]), {
      url,
      method: request.method,
      socket: request.socket,
      headers: { ...headers, 'content-length': String(bytes.length) },
    });
    await (await this.provider()).callback()(copy as unknown as IncomingMessage, response);
    const error = unansweredErrors.get(response);
    if (error) throw error;
  }
}
