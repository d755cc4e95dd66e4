import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import { correlated, correlationOf } from '../http/correlation.js';
import type { Caller } from './caller.js';
import { accessOf, CALLER, type SignedInRequest } from './route-access.js';

/** What the guard needs of `sign-in/`, which stands on the keys and apps whose routes it guards. */
export abstract class RequestSignIn {
  /** Throws a 401 unless the request is from someone known. */
  abstract callerOf(request: Request): Promise<Caller>;
}

/** Signs the caller in on every route that is not public. */
@Injectable()
export class SignInGuard implements CanActivate {
  constructor(private readonly signIn: RequestSignIn) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (accessOf(context).kind === 'public') return true;
    const request = context.getArgByIndex<SignedInRequest>(0);
    request[CALLER] = correlated(await this.signIn.callerOf(request), correlationOf(request));
    return true;
  }
}
