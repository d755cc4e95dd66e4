import type { AgentCard } from '../../protocol/agent-card.js';
import type {
  A2aVersion,
  StreamResponse,
  TaskPushNotificationConfig,
} from '../../protocol/operations.js';
import type { Task } from '../../protocol/task.js';
import type { JsonObject } from '../requests/proto-json.js';

/** The operations of A2A, by their 1.0 names. */
export const OPERATIONS = [
  'SendMessage',
  'SendStreamingMessage',
  'GetTask',
  'ListTasks',
  'CancelTask',
  'SubscribeToTask',
  'CreateTaskPushNotificationConfig',
  'GetTaskPushNotificationConfig',
  'ListTaskPushNotificationConfigs',
  'DeleteTaskPushNotificationConfig',
  'GetExtendedAgentCard',
] as const;

/** One operation of A2A. */
export type Operation = (typeof OPERATIONS)[number];

/** An operation that answers with a stream. */
export type StreamingOperation = 'SendStreamingMessage' | 'SubscribeToTask';

export function isStreaming(operation: Operation): operation is StreamingOperation {
  return operation === 'SendStreamingMessage' || operation === 'SubscribeToTask';
}

/** An operation that has one answer, as a binding asks for it. */
export interface UnaryRequest {
  readonly operation: Exclude<Operation, StreamingOperation>;
  readonly params: JsonObject;
  /** Is handed a function that ends a blocking send early, for when the caller has left. */
  readonly until?: (stop: () => void) => void;
}

/** One set of JSON shapes. Results are shared between readers, so no writer changes its argument. */
export interface Dialect {
  readonly version: A2aVersion;
  /** Rewrite parameters as 1.0's, still to be validated. An operation not listed needs none. */
  readonly readers: Partial<Record<Operation, (params: JsonObject) => JsonObject>>;
  /** The result of deleting a push config. */
  readonly deleted: object | null;
  readonly task: (task: Task) => object;
  /** The result of a send, or one event of a stream. */
  readonly response: (response: StreamResponse, final: boolean) => object;
  readonly pushConfig: (config: TaskPushNotificationConfig) => object;
  readonly pushConfigs: (configs: TaskPushNotificationConfig[]) => object;
  readonly card: (card: AgentCard) => object;
}

/** A2A 1.0, which is also the model inside Errand. */
export const V1: Dialect = {
  version: '1.0',
  readers: {},
  deleted: {},
  task: (task) => task,
  response: (response) => response,
  pushConfig: (config) => config,
  pushConfigs: (configs) => ({ configs, nextPageToken: '' }),
  card: (card) => card,
};
