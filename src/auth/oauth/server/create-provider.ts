import { timingSafeEqual } from 'node:crypto';
import { Logger } from '@nestjs/common';
import Provider, { type AdapterFactory, type KoaContextWithOIDC } from 'oidc-provider';
import type { OAuthSettings } from '../../../config/settings.js';
import { describeError } from '../../../http/describe-error.js';
import { hashSecret, TOKEN_MODELS } from '../../secrets.js';
import { DEVICE_PAGE } from '../oauth-addresses.js';
import type { TokenScopes } from '../token-scopes.js';
import type { Keys } from './provider-keys.js';
import { providerSettings } from './provider-settings.js';

const logger = new Logger('OAuth');

/** The provider would otherwise take its URLs, and whether cookies are secure, from the request. */
function pinToPublicUrl(provider: Provider, publicUrl: string): void {
  const { protocol, host, origin } = new URL(publicUrl);
  Object.defineProperties(provider.request, {
    protocol: { value: protocol.slice(0, -1) },
    host: { value: host },
  });
  Object.assign(provider.OIDCContext.prototype, {
    urlFor(name: string, options?: { query?: Record<string, string> }): string {
      if (name !== 'code_verification') return origin + provider.pathFor(name, options);
      const query = options?.query ? `?${new URLSearchParams(options.query).toString()}` : '';
      return publicUrl + DEVICE_PAGE + query;
    },
  });
}

/** A prefix tells the bearer path where to look, and lets secret scanners recognise a token. */
function prefixTokens(provider: Provider): void {
  const prefixes = { ...TOKEN_MODELS, RefreshToken: 'errand_rt_' };
  for (const [model, prefix] of Object.entries(prefixes)) {
    const { prototype } = provider[model as keyof typeof prefixes];
    const generate = Reflect.get(prototype, 'generateTokenId') as () => string;
    Reflect.set(prototype, 'generateTokenId', function (this: unknown): string {
      return prefix + generate.call(this);
    });
  }
}

function compareHashedSecrets(provider: Provider): void {
  provider.Client.prototype.compareClientSecret = function (secret: string): boolean {
    return timingSafeEqual(Buffer.from(hashSecret(secret)), Buffer.from(this.clientSecret!));
  };
}

/** oidc-provider's own scope list has only those of OpenID Connect. */
function advertiseScopes(provider: Provider, scopes: TokenScopes): void {
  provider.use(async (context, next) => {
    await next();
    if ((context as KoaContextWithOIDC).oidc?.route !== 'discovery') return;
    (context.body as { scopes_supported?: string[] }).scopes_supported?.push(...scopes.all());
  });
}

export function createProvider(
  config: OAuthSettings,
  keys: Keys,
  scopes: TokenScopes,
  adapter: AdapterFactory,
): Provider {
  const settings = providerSettings(config, keys, scopes);
  const provider = new Provider(config.publicUrl, { ...settings, adapter });
  pinToPublicUrl(provider, config.publicUrl);
  prefixTokens(provider);
  compareHashedSecrets(provider);
  advertiseScopes(provider, scopes);
  provider.on('server_error', (_context, error) => logger.error(describeError(error)));
  return provider;
}
