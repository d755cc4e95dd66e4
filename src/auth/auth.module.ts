import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { AddressModule } from '../http/address/address.module.js';
import { ClientAddresses } from './client-addresses.js';
import { FirstAccount } from './keys/first-account.js';
import { KeysController } from './keys/keys.controller.js';
import { KeysModule } from './keys/keys.module.js';
import { LinkLimiter } from './link-limiter.js';
import { AccountsController } from './management/accounts.controller.js';
import { MembersModule } from './members/members.module.js';
import { AppsController } from './oauth/apps/apps.controller.js';
import { AppsService } from './oauth/apps/apps.service.js';
import { ConnectedApps } from './oauth/apps/connected-apps.js';
import { ServiceAccounts } from './oauth/apps/service-accounts.js';
import { ResourceMetadataController } from './oauth/discovery/resource-metadata.controller.js';
import { SignInSchemes } from './oauth/discovery/sign-in-schemes.js';
import { IdentityProvider } from './oauth/outside/identity-provider.js';
import { OutsideAccounts } from './oauth/outside/outside-accounts.js';
import { OutsideCredentials } from './oauth/outside/outside-credentials.js';
import { OutsideMembers } from './oauth/outside/outside-members.js';
import { OutsideSignIn } from './oauth/outside/outside-sign-in.js';
import { OutsideTokens } from './oauth/outside/outside-tokens.js';
import { AuthorizationServer } from './oauth/server/authorization-server.js';
import { ClientDocuments } from './oauth/server/client-documents.js';
import { Consents } from './oauth/server/consents.js';
import { OAuthRequests } from './oauth/server/oauth-requests.js';
import { OAuthController } from './oauth/server/oauth.controller.js';
import { ProviderKeys } from './oauth/server/provider-keys.js';
import { RecordStore } from './oauth/server/record.store.js';
import { TokenRevoker } from './oauth/server/token-revoker.js';
import { TokenScopes } from './oauth/token-scopes.js';
import { RateLimiter } from './rate-limiter.js';
import { RateSync } from './rate/rate-sync.js';
import { Revocations } from './revocations.js';
import { RouteThrottles } from './route-throttles.js';
import { ScopePublisher } from './scope-publisher.js';
import { RequestSignIn } from './sign-in.guard.js';
import { Authenticators } from './sign-in/authenticators.js';
import { BearerTokens } from './sign-in/bearer-tokens.js';
import { BearerStrategy } from './sign-in/bearer.strategy.js';
import { Callers } from './sign-in/callers.js';
import { FailedSignIns } from './sign-in/failed-sign-ins.js';
import { KeyLookup } from './sign-in/key-lookup.js';
import { SignIn } from './sign-in/sign-in.js';
import { TokenLookup } from './sign-in/token-lookup.js';
import { VouchedCallers } from './sign-in/vouched-callers.js';

const EXPORTED = [
  AppsService,
  AuthorizationServer,
  ConnectedApps,
  Consents,
  OAuthRequests,
  OutsideSignIn,
  ProviderKeys,
  ServiceAccounts,
  SignInSchemes,
  TokenScopes,
  BearerStrategy,
  Callers,
  ClientAddresses,
  FirstAccount,
  LinkLimiter,
  RateLimiter,
  Revocations,
  RouteThrottles,
  SignIn,
];

/**
 * Who may call. A team injects `Callers`, `ScopeCatalogue`, `LinkLimiter` and `AccountsService`.
 * It is global, because Nest builds a controller's guards in that controller's own module.
 */
@Global()
@Module({
  imports: [DiscoveryModule, AddressModule, KeysModule, MembersModule],
  controllers: [
    AccountsController,
    KeysController,
    AppsController,
    OAuthController,
    ResourceMetadataController,
  ],
  providers: [
    ...EXPORTED,
    { provide: RequestSignIn, useExisting: SignIn },
    ...[Authenticators, BearerTokens, FailedSignIns, KeyLookup, TokenLookup, VouchedCallers],
    ...[RateSync, ScopePublisher],
    ...[ClientDocuments, RecordStore, TokenRevoker],
    ...[IdentityProvider, OutsideAccounts, OutsideCredentials, OutsideMembers, OutsideTokens],
  ],
  exports: [...EXPORTED, RequestSignIn, KeysModule],
})
export class AuthModule {}
