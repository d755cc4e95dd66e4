import type { Caller } from '../../auth/caller.js';
import { requireScope } from '../../auth/scopes.js';
import type { AddressChecker } from '../../http/address/address-checker.js';
import { AddressRefused } from '../../http/address/address-rule.js';
import { A2aError, type FieldViolation, invalidParams } from '../../protocol/errors.js';
import type { A2aVersion, TaskPushNotificationConfig } from '../../protocol/operations.js';
import type { Agent } from '../../skills/agent.js';
import type { Agents } from '../../skills/agents.js';
import type { Attachment, TaskDraft } from '../../tasks/model/task-draft.js';

/** Where a message's own config lies in the request, for errors. */
export const INLINE_PATH = 'configuration.taskPushNotificationConfig.';

const MAX_URL_LENGTH = 2048;
const MAX_SECRET_LENGTH = 4096;

/** Receivers trim outer spaces and disagree on other bytes, and either would break the signature. */
const HEADER_VALUE = new RegExp(`^(?! )[ -~]{1,${MAX_SECRET_LENGTH}}(?<! )$`);
const HEADER_RULE =
  `goes in an HTTP header, so it must be up to ${MAX_SECRET_LENGTH} printable ASCII characters, ` +
  'with no space at either end';
const SCHEME = /^[\w!#$%&'*+.^`|~-]{1,64}$/;

/** Throws unless the agent sends webhooks. A task's own agent decides, whichever was called. */
export function requirePush({ policy }: Agent): void {
  if (policy.capabilities.pushNotifications) return;
  throw new A2aError(
    'PUSH_NOTIFICATION_NOT_SUPPORTED',
    'This agent sends no push notifications. Poll the task instead.',
  );
}

/** Gives the origin of a config that may be set. `path` is where it lies in the request. */
export async function checkConfig(
  addresses: AddressChecker,
  config: TaskPushNotificationConfig,
  path: string,
): Promise<string> {
  const { url, token, authentication } = config;
  const violations: FieldViolation[] = [];
  if (url.length > MAX_URL_LENGTH) {
    violations.push({ field: 'url', description: `must be up to ${MAX_URL_LENGTH} characters` });
  }
  if (token && !HEADER_VALUE.test(token)) {
    violations.push({ field: 'token', description: HEADER_RULE });
  }
  if (authentication && !SCHEME.test(authentication.scheme)) {
    const description = 'must be the name of an HTTP authentication scheme, such as Bearer';
    violations.push({ field: 'authentication.scheme', description });
  }
  if (authentication?.credentials && !HEADER_VALUE.test(authentication.credentials)) {
    violations.push({ field: 'authentication.credentials', description: HEADER_RULE });
  }
  try {
    if (violations.length === 0) return (await addresses.accept(url)).origin;
  } catch (error) {
    if (!(error instanceof AddressRefused)) throw error;
    violations.push({ field: 'url', description: error.requirement });
  }
  throw invalidParams(...violations.map((each) => ({ ...each, field: path + each.field })));
}

/** A config that has passed every check which does not need its task. */
export class ConfigRequest implements Attachment {
  constructor(
    private readonly agents: Agents,
    readonly caller: Caller,
    readonly config: TaskPushNotificationConfig,
    readonly version: A2aVersion,
    readonly origin: string,
    readonly path: string,
  ) {}

  /** A webhook reads the task, so the write scope that sending needs is not enough. */
  attachTo({ head }: TaskDraft): void {
    requireScope(this.caller, head.readScope);
    requirePush(this.agents.of(head));
    head.hooked = true;
  }
}
