import type { Request, Response } from 'express';
import { sendJson } from '../../http/send-json.js';
import { A2aError, type PublicError } from '../../protocol/errors.js';
import { isStreaming } from '../calls/dialect.js';
import type { Binding } from '../http/binding.js';
import { isObject } from '../requests/proto-json.js';
import { idOf, type Method, METHODS } from './envelope.js';

/** The statuses that proxies and HTTP clients act on. Any other error travels in a 200. */
const KEPT_STATUSES = new Set([401, 403, 413, 429, 503]);

/** An error as JSON-RPC's error object, which is also the body of an error on 0.3 REST. */
export function toErrorObject(error: PublicError): object {
  return { code: error.kind.rpcCode, message: error.message, data: error.details() };
}

/** JSON-RPC 2.0, where the method's name picks the version. */
export const JSON_RPC: Binding = {
  dialectOf: (request) => methodOf(request)?.dialect,
  tenantOf: ({ body }) =>
    isObject(body) && isObject(body.params) ? body.params.tenant : undefined,
  mediaTypeOf: () => 'application/json',
  result: ({ body }, result) => ({ jsonrpc: '2.0', id: idOf(body), result }),
  error(request, error) {
    const { httpStatus } = error.kind;
    return {
      status: KEPT_STATUSES.has(httpStatus) ? httpStatus : 200,
      body: { jsonrpc: '2.0', id: idOf(request.body), error: toErrorObject(error) },
    };
  },
  streamsErrors: awaitsV03Stream,
};

/** Refuses a request for its verb or its headers, with the HTTP status that says so. */
export function sendInvalidRequest(response: Response, status: number, message: string): void {
  const error = new A2aError('INVALID_REQUEST', message);
  sendJson(response, status, JSON_RPC.error(response.req, error).body);
}

function methodOf({ body }: Request): Method | undefined {
  return isObject(body) ? METHODS.get(body.method) : undefined;
}

/** The official 0.3 clients lose an error's code in a 200 that is no stream, and Python's in a 4xx. */
function awaitsV03Stream(request: Request): boolean {
  const method = methodOf(request);
  if (method?.dialect.version !== '0.3' || !isStreaming(method.operation)) return false;
  return request.headers.accept?.includes('text/event-stream') === true;
}
