import { All, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { JSON_RPC_PATH } from '../calls/routes.js';
import { BindingController } from '../http/binding-controller.decorator.js';
import { Dispatcher } from '../http/dispatcher.js';
import { openEnvelope } from './envelope.js';
import { JSON_RPC, sendInvalidRequest } from './json-rpc.binding.js';

@BindingController('', JSON_RPC)
export class JsonRpcController {
  constructor(private readonly dispatcher: Dispatcher) {}

  /** Some clients ignore the card, and post to the address that they were given. */
  @Post([JSON_RPC_PATH, ''])
  call(@Req() request: Request, @Res() response: Response): Promise<void> {
    const { operation, params } = openEnvelope(request.body);
    return this.dispatcher.dispatch(response, operation, params);
  }

  @All(JSON_RPC_PATH)
  otherVerb(@Res() response: Response): void {
    response.setHeader('Allow', 'POST');
    sendInvalidRequest(response, 405, 'JSON-RPC requests are sent with POST.');
  }
}
