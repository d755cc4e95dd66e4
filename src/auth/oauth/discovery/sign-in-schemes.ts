import { Injectable } from '@nestjs/common';
import type { IdentityProviderConfig } from '../../../config/oauth.options.js';
import { OAuthSettings } from '../../../config/settings.js';
import { ScopeCatalogue } from '../../scope-catalogue.js';
import {
  hasOAuthServer,
  OAUTH_ROUTES,
  OPENID_METADATA,
  SERVER_METADATA,
} from '../oauth-addresses.js';
import { IdentityProvider } from '../outside/identity-provider.js';
import { qualifiedScope } from '../outside/outside-scopes.js';
import { TokenScopes } from '../token-scopes.js';

/** An authorization server whose tokens are accepted. A flow that it lacks has no URL. */
export interface OAuthOffer {
  /** What the card and OpenAPI call it. */
  readonly name: 'oauth' | 'sso';
  readonly issuer: string;
  readonly metadataUrl: string;
  /** Undefined while an outside provider's metadata has not been read. */
  readonly tokenUrl?: string;
  readonly authorizationUrl?: string;
  readonly deviceAuthorizationUrl?: string;
  readonly clientCredentials: boolean;
  /** What to ask this server for, to get these of Errand's scopes. */
  scopesFor(needed: readonly string[]): string[];
  /** The same scopes, each with its description. */
  describe(needed: readonly string[]): Record<string, string>;
}

type OfferedScopes = Pick<OAuthOffer, 'scopesFor' | 'describe'>;

/** Describes the OAuth flows on offer, for the card, OpenAPI and the resource's metadata. */
@Injectable()
export class SignInSchemes {
  constructor(
    private readonly config: OAuthSettings,
    private readonly catalogue: ScopeCatalogue,
    private readonly scopes: TokenScopes,
    private readonly outside: IdentityProvider,
  ) {}

  /** The one that clients should use comes first. */
  offers(): OAuthOffer[] {
    const { identityProvider } = this.config;
    return [
      ...(hasOAuthServer(this.config) ? [this.builtIn()] : []),
      ...(identityProvider ? [this.ofProvider(identityProvider)] : []),
    ];
  }

  /** What a client that knows nothing else should ask the first server for. */
  everydayScopes(): string[] {
    return this.offers()[0]?.scopesFor(this.scopes.everyday()) ?? [];
  }

  /** The scopes of the management API. */
  managingScopes(): string[] {
    const everyday = this.scopes.everyday();
    return ['account:read', ...this.scopes.all().filter((scope) => !everyday.includes(scope))];
  }

  private builtIn(): OAuthOffer {
    const { publicUrl } = this.config;
    return {
      name: 'oauth',
      issuer: publicUrl,
      metadataUrl: publicUrl + SERVER_METADATA,
      tokenUrl: publicUrl + OAUTH_ROUTES.token,
      authorizationUrl: publicUrl + OAUTH_ROUTES.authorization,
      deviceAuthorizationUrl: publicUrl + OAUTH_ROUTES.device_authorization,
      clientCredentials: true,
      ...offered(this.catalogue.all(), (scope) => scope),
    };
  }

  private ofProvider(settings: IdentityProviderConfig): OAuthOffer {
    const { metadata } = this.outside;
    const offers = (grant: string): boolean =>
      metadata?.grant_types_supported?.includes(grant) ?? grant === 'authorization_code';
    return {
      name: 'sso',
      issuer: settings.issuer,
      metadataUrl: settings.issuer.replace(/\/$/, '') + OPENID_METADATA,
      tokenUrl: metadata?.token_endpoint,
      authorizationUrl: offers('authorization_code') ? metadata?.authorization_endpoint : undefined,
      deviceAuthorizationUrl: metadata?.device_authorization_endpoint,
      clientCredentials: offers('client_credentials'),
      ...this.scopesOfProvider(settings),
    };
  }

  private scopesOfProvider(settings: IdentityProviderConfig): OfferedScopes {
    const { scopeClaim = 'scope', scopeMap } = settings;
    // Roles and groups are given to a caller, and cannot be asked for.
    if (!['scope', 'scp'].includes(scopeClaim)) return offered({}, () => undefined);
    const ask = (name: string): string => qualifiedScope(name, settings);
    if (!scopeMap) {
      const own = Object.entries(this.catalogue.all());
      return offered(Object.fromEntries(own.map(([name, text]) => [ask(name), text])), ask);
    }

    const narrowestFirst = Object.entries(scopeMap)
      .map(([name, given]) => [ask(name), given] as const)
      .sort(([, a], [, b]) => a.length - b.length);
    return offered(
      Object.fromEntries(
        narrowestFirst.map(([name, given]) => [name, `Gives ${given.join(', ')}`]),
      ),
      (scope) => narrowestFirst.find(([, given]) => given.includes(scope))?.[0],
    );
  }
}

/** `nameOf` gives a server's name for one of Errand's scopes, if it has one. */
function offered(
  descriptions: Record<string, string>,
  nameOf: (scope: string) => string | undefined,
): OfferedScopes {
  const scopesFor = (needed: readonly string[]): string[] => [
    ...new Set(needed.flatMap((scope) => nameOf(scope) ?? [])),
  ];
  return {
    scopesFor,
    describe: (needed) =>
      Object.fromEntries(scopesFor(needed).map((name) => [name, descriptions[name] ?? name])),
  };
}
