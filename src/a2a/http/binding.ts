import type { Request, Response } from 'express';
import type { PublicError } from '../../protocol/errors.js';
import type { Dialect } from '../calls/dialect.js';
import type { Call } from '../calls/negotiator.js';

/** The key of the metadata that names a controller's {@link Binding}. */
export const BINDING = Symbol('binding');

/**
 * What sets one HTTP binding apart. The interceptor and the exception filter both ask it, so it
 * must cope with a request that was refused before its body was read.
 */
export interface Binding {
  /** The shapes that the request is in, where that can be told. */
  dialectOf(request: Request): Dialect | undefined;
  /** The `tenant` that the request names, unchecked. */
  tenantOf(request: Request): unknown;
  mediaTypeOf(request: Request): string;
  /** The body that carries a result, or the data of one event. */
  result(request: Request, result: object | null): unknown;
  /** The body that carries an error, and the HTTP status that goes with it. */
  error(request: Request, error: PublicError): { status: number; body: unknown };
  /** Whether an error that travels in a 200 must come as an event, though no stream has started. */
  streamsErrors?(request: Request): boolean;
}

/** One call over HTTP, once its version and extensions are settled. */
export interface Exchange extends Call {
  readonly binding: Binding;
  readonly dialect: Dialect;
  readonly request: Request;
  readonly response: Response;
}

export const EXCHANGE = Symbol('exchange');

/** The version interceptor sets the exchange whenever the request names an operation. */
export type NegotiatedResponse = Response & { [EXCHANGE]?: Exchange };
