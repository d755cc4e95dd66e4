import { Injectable } from '@nestjs/common';
import { sendJson } from '../../http/send-json.js';
import { A2aError } from '../../protocol/errors.js';
import { isStreaming, type Operation, type StreamingOperation } from '../calls/dialect.js';
import type { JsonObject } from '../requests/proto-json.js';
import { A2aService } from '../service/a2a.service.js';
import { EXCHANGE, type Exchange, type NegotiatedResponse } from './binding.js';
import { EventStreams } from './event-streams.js';

/** Runs an operation for an HTTP call and writes its answer, in the call's binding and dialect. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly a2a: A2aService,
    private readonly streams: EventStreams,
  ) {}

  async dispatch(
    response: NegotiatedResponse,
    operation: Operation,
    given: JsonObject,
  ): Promise<void> {
    const exchange = response[EXCHANGE]!;
    const { binding, dialect, request } = exchange;
    const params = dialect.readers[operation]?.(given) ?? given;
    if (isStreaming(operation)) return this.stream(exchange, operation, params);
    const until = (stop: () => void): void => {
      if (response.closed) stop();
      else response.once('close', stop);
    };
    const result = await this.a2a.run(exchange, dialect, { operation, params, until });
    sendJson(response, 200, binding.result(request, result), binding.mediaTypeOf(request));
  }

  private async stream(
    exchange: Exchange,
    operation: StreamingOperation,
    params: JsonObject,
  ): Promise<void> {
    const { request } = exchange;
    if (request.method === 'HEAD' || !request.accepts('text/event-stream')) {
      throw new A2aError(
        'UNSUPPORTED_OPERATION',
        'This method answers with a stream. Send Accept: text/event-stream.',
      );
    }
    const opening = this.a2a.stream(exchange, operation, params, request.get('Last-Event-ID'));
    await this.streams.start(exchange, opening);
  }
}
