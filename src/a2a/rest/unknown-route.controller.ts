import { All, Req } from '@nestjs/common';
import type { Request } from 'express';
import { addressedAgent, agentPath } from '../../http/mount/agent-routes.js';
import { A2aError } from '../../protocol/errors.js';
import { REST_PATH } from '../calls/routes.js';
import { BindingController } from '../http/binding-controller.decorator.js';
import { REST } from './rest.binding.js';

/**
 * Answers what no other REST route took, in the error shape of the caller's version. The first
 * segment of such a path is no `tenant`.
 */
@BindingController(`${REST_PATH}{/:prefix}`, { ...REST, tenantOf: () => undefined })
export class UnknownRouteController {
  @All('{*rest}')
  refuse(@Req() request: Request): never {
    const agent = addressedAgent(request);
    const base = agent === undefined ? '' : agentPath(agent);
    throw new A2aError(
      'METHOD_NOT_FOUND',
      `A2A has no operation at ${request.method} ${request.path}. ` +
        `Messages go to POST ${base}/${REST_PATH}/message:send.`,
    );
  }
}
