import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import type { Request } from 'express';
import type { Observable } from 'rxjs';
import { callerOf } from '../../auth/route-access.js';
import { addressedAgent } from '../../http/mount/agent-routes.js';
import { Agents } from '../../skills/agents.js';
import { calledAgent, Negotiator } from '../calls/negotiator.js';
import { BINDING, type Binding, EXCHANGE, type NegotiatedResponse } from './binding.js';
import { announcedVersion, requestedExtensions } from './service-parameters.js';

/** Settles a call's agent, version and extensions, and reports the last two in the response's headers. */
@Injectable()
export class VersionInterceptor implements NestInterceptor {
  constructor(
    private readonly agents: Agents,
    private readonly negotiator: Negotiator,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const [request, response] = context.getArgs<[Request, NegotiatedResponse]>();
    const binding = Reflect.getMetadata(BINDING, context.getClass()) as Binding;
    const dialect = binding.dialectOf(request);
    const tenant = binding.tenantOf(request);
    const agent = calledAgent(this.agents, addressedAgent(request), tenant);
    this.negotiator.check(agent, tenant, announcedVersion(request), dialect?.version);

    if (dialect) {
      const { version } = dialect;
      const extensions = this.negotiator.activate(agent, requestedExtensions(request));
      response.setHeader('A2A-Version', version);
      if (extensions.length > 0) {
        const header = version === '0.3' ? 'X-A2A-Extensions' : 'A2A-Extensions';
        response.setHeader(header, extensions.join(', '));
      }
      const caller = callerOf(request)!;
      response[EXCHANGE] = {
        caller,
        agent: agent.name,
        version,
        extensions,
        binding,
        dialect,
        request,
        response,
      };
    }
    return next.handle();
  }
}
