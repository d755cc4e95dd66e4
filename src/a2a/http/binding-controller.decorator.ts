import {
  applyDecorators,
  type ArgumentsHost,
  Catch,
  SetMetadata,
  UseFilters,
  UseInterceptors,
} from '@nestjs/common';
import type { Request, Response } from 'express';
import { ErrandController, Scopes } from '../../auth/route.decorators.js';
import { type ErrorAnswer, ErrorFilter } from '../../http/error.filter.js';
import { forEachAgent } from '../../http/mount/agent-routes.js';
import { toPublicError } from '../../http/public-error.js';
import type { PublicError } from '../../protocol/errors.js';
import { AgentRateGuard } from './agent-rate.guard.js';
import { type Binding, BINDING } from './binding.js';
import { errorFrame, EVENT_STREAM_HEADERS } from './event-frames.js';
import { VersionInterceptor } from './version.interceptor.js';

/** Answers every error, a guard's included, in the binding and version of the request. */
@Catch()
class BindingFilter extends ErrorFilter {
  constructor(private readonly binding: Binding) {
    super();
  }

  override catch(thrown: unknown, host: ArgumentsHost): void {
    const { binding } = this;
    const [request, response] = host.getArgs<[Request, Response]>();
    if (response.headersSent || !binding.streamsErrors?.(request)) return super.catch(thrown, host);
    const error = toPublicError(thrown, request);
    if (binding.error(request, error).status !== 200) return super.catch(error, host);
    response.writeHead(200, EVENT_STREAM_HEADERS).end(errorFrame({ binding, request }, error));
  }

  protected override render(error: PublicError, request: Request): ErrorAnswer {
    const contentType = this.binding.mediaTypeOf(request);
    return { ...this.binding.error(request, error), contentType };
  }
}

/**
 * A controller of an A2A binding, for each agent. Any signed-in caller gets in: the scopes needed
 * depend on the skill, and are checked where that is known.
 */
export function BindingController(path: string, binding: Binding): ClassDecorator {
  return applyDecorators(
    ErrandController(forEachAgent(path), AgentRateGuard),
    Scopes(),
    SetMetadata(BINDING, binding),
    UseInterceptors(VersionInterceptor),
    UseFilters(new BindingFilter(binding)),
  );
}
