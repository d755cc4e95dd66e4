import { A2aError } from '../../protocol/errors.js';
import { type Dialect, type Operation, OPERATIONS, V1 } from '../calls/dialect.js';
import { isObject, type JsonObject, objectAt } from '../requests/proto-json.js';
import { V03_JSON_RPC } from '../v03/json-rpc.dialect.js';

/** What a JSON-RPC method does, and in which shapes. */
export interface Method {
  readonly operation: Operation;
  readonly dialect: Dialect;
}

const V03_NAMES: Record<string, Operation> = {
  'message/send': 'SendMessage',
  'message/stream': 'SendStreamingMessage',
  'tasks/get': 'GetTask',
  'tasks/cancel': 'CancelTask',
  'tasks/resubscribe': 'SubscribeToTask',
  'tasks/pushNotificationConfig/set': 'CreateTaskPushNotificationConfig',
  'tasks/pushNotificationConfig/get': 'GetTaskPushNotificationConfig',
  'tasks/pushNotificationConfig/list': 'ListTaskPushNotificationConfigs',
  'tasks/pushNotificationConfig/delete': 'DeleteTaskPushNotificationConfig',
  'agent/getAuthenticatedExtendedCard': 'GetExtendedAgentCard',
};

/** The methods of both versions, by name. */
export const METHODS: ReadonlyMap<unknown, Method> = new Map([
  ...OPERATIONS.map((operation) => [operation, { operation, dialect: V1 }] as const),
  ...Object.entries(V03_NAMES).map(
    ([name, operation]) => [name, { operation, dialect: V03_JSON_RPC }] as const,
  ),
]);

const MAX_ECHOED_NAME = 64;

/** The `id` to answer with: the request's own, or `null` where it has no usable one. */
export function idOf(body: unknown): string | number | null {
  const id = isObject(body) ? body.id : undefined;
  // A larger number has already lost digits in parsing, and would match no request.
  if (typeof id === 'number') return Math.abs(id) <= Number.MAX_SAFE_INTEGER ? id : null;
  return typeof id === 'string' ? id : null;
}

/** Refuses an empty body, and a batch, which would make many calls for one turn of the rate limit. */
export function assertSingle(body: unknown): void {
  if (body === undefined) throw new A2aError('PARSE_ERROR', 'The body is empty.');
  if (Array.isArray(body)) throw invalid('Batches are not supported. Send one request at a time.');
}

/** Checks a JSON-RPC request and gives what it asks for. */
export function openEnvelope(body: unknown): { operation: Operation; params: JsonObject } {
  assertSingle(body);
  if (!isObject(body)) throw invalid('The body must be a JSON-RPC request object.');
  if (body.jsonrpc !== '2.0') throw invalid('"jsonrpc" must be "2.0".');
  if (typeof body.method !== 'string') throw invalid('"method" must be a string.');
  if ((body.id ?? null) !== idOf(body)) {
    throw invalid('"id" must be a string, or a number below 2^53.');
  }

  const method = METHODS.get(body.method);
  if (!method) {
    const name = JSON.stringify(body.method.slice(0, MAX_ECHOED_NAME));
    const known = [...METHODS.keys()].join(', ');
    throw new A2aError('METHOD_NOT_FOUND', `There is no method ${name}. A2A has ${known}.`);
  }
  return { operation: method.operation, params: objectAt(body.params, 'params') ?? {} };
}

function invalid(message: string): A2aError {
  return new A2aError('INVALID_REQUEST', message);
}
