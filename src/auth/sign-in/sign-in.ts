import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { pointRefusals } from '../../http/challenge.js';
import type { Caller } from '../caller.js';
import { type ClientAddress, ClientAddresses } from '../client-addresses.js';
import type { RequestSignIn } from '../sign-in.guard.js';
import type { SignInRequest } from './authenticator.js';
import { Authenticators } from './authenticators.js';
import { BearerStrategy } from './bearer.strategy.js';
import { passportUser } from './passport-user.js';

/** Finds who is calling, on every binding: by a bearer token, or else by an authenticator. */
@Injectable()
export class SignIn implements RequestSignIn {
  constructor(
    private readonly bearer: BearerStrategy,
    private readonly authenticators: Authenticators,
    private readonly addresses: ClientAddresses,
  ) {}

  callerOf(request: Request): Promise<Caller> {
    pointRefusals(request, this.bearer.metadataUrl);
    return this.signIn(request, request);
  }

  /** For gRPC. These members are what the rule for proxies, and most strategies, read of a request. */
  callerOfOther(headers: SignInRequest['headers'], peer: string): Promise<Caller> {
    const socket = { remoteAddress: peer };
    const standIn = { method: 'POST', url: '/', query: {}, body: {}, headers, ip: peer, socket };
    return this.signIn(standIn as Request, undefined);
  }

  private signIn(request: Request, http: Request | undefined): Promise<Caller> {
    const { headers } = request;
    const address: ClientAddress = () => this.addresses.of(request);
    if (this.authenticators.none) return this.bearer.signIn(headers.authorization, address);
    const given: SignInRequest = {
      headers,
      peer: request.socket.remoteAddress,
      http,
      passport: (strategy) => passportUser(strategy, request),
    };
    return this.bearer.signIn(headers.authorization, address, () =>
      this.authenticators.callerOf(given, address),
    );
  }
}
