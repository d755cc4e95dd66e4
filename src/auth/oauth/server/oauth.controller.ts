import { Get, Options, Post, Req, Res, UseFilters, UseGuards } from '@nestjs/common';
import type { Request, Response } from 'express';
import { OAuthSettings } from '../../../config/settings.js';
import { CorrelationGuard } from '../../../http/correlation.guard.js';
import { JsonBodyGuard } from '../../../http/json-body.guard.js';
import { MountedController } from '../../../http/mount/mounted-controller.decorator.js';
import { A2aError } from '../../../protocol/errors.js';
import { LinkLimiter } from '../../link-limiter.js';
import { Public } from '../../route.decorators.js';
import { allowAnyOrigin, answerPreflight } from '../any-origin.js';
import { OAUTH_ROUTES, OPENID_METADATA, SERVER_METADATA } from '../oauth-addresses.js';
import { AuthorizationServer } from './authorization-server.js';
import { OAuthErrorFilter } from './oauth-error.js';
import { OAuthRequests } from './oauth-requests.js';
import { ProviderKeys } from './provider-keys.js';
import { acceptedMetadata } from './registration.js';

const { device_authorization: device, jwks, registration, revocation, token } = OAUTH_ROUTES;

/** RFC 8414 puts an issuer's path after the well-known name. */
const METADATA = [`${SERVER_METADATA}{/*path}`, OPENID_METADATA];

/** For one address in a minute. */
export const SIGN_IN_LIMIT = 300;
const TOKEN_LIMIT = 3000;

/** The routes of oidc-provider that programs call. Clients authenticate there, in OAuth's own ways. */
@MountedController('')
@Public()
@UseGuards(CorrelationGuard)
@UseFilters(OAuthErrorFilter)
export class OAuthController {
  constructor(
    private readonly config: OAuthSettings,
    private readonly server: AuthorizationServer,
    private readonly requests: OAuthRequests,
    private readonly providerKeys: ProviderKeys,
    private readonly limits: LinkLimiter,
  ) {}

  @Get(METADATA)
  metadata(@Req() request: Request, @Res() response: Response): Promise<void> {
    return this.server.serve(request, response, OPENID_METADATA);
  }

  @Get(jwks)
  async keys(@Req() request: Request, @Res() response: Response): Promise<void> {
    this.server.assertOn();
    await this.providerKeys.latest();
    await this.server.serve(request, response, jwks);
  }

  @Post(device)
  async startDevice(@Req() request: Request, @Res() response: Response): Promise<void> {
    this.limits.consume(request, 'starting a sign-in', SIGN_IN_LIMIT);
    const body = this.requests.forConsent(await this.requests.form(request));
    await this.server.serve(request, response, device, body);
  }

  @Post(token)
  async issue(@Req() request: Request, @Res() response: Response): Promise<void> {
    this.limits.consume(request, 'tokens', TOKEN_LIMIT);
    const body = await this.requests.forToken(await this.requests.form(request));
    await this.server.serve(request, response, token, body);
  }

  @Post(revocation)
  async revoke(@Req() request: Request, @Res() response: Response): Promise<void> {
    this.limits.consume(request, 'revoking', TOKEN_LIMIT);
    const body = await this.requests.form(request);
    await this.server.serve(request, response, revocation, body.toString());
  }

  @Post(registration)
  @UseGuards(JsonBodyGuard)
  register(@Req() request: Request, @Res() response: Response): Promise<void> {
    allowAnyOrigin(response);
    const limit = this.config.oauthRegistrationLimit;
    if (limit === 0) throw new A2aError('NOT_FOUND', 'Registering apps is off.');
    this.limits.consume(request, 'registering apps', limit);
    const body = JSON.stringify(acceptedMetadata(request.body));
    return this.server.serve(request, response, registration, body);
  }

  @Options([...METADATA, jwks, device, token, revocation, registration])
  preflight(@Res() response: Response): void {
    this.server.assertOn();
    answerPreflight(response);
  }
}
