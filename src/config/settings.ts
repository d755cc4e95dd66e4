import type { FactoryProvider } from '@nestjs/common';
import { callOptions } from './call.options.js';
import { creditOptions } from './credit.options.js';
import { ERRAND_CONFIG, type ErrandConfig } from './errand-config.js';
import { fileOptions } from './file.options.js';
import { mcpOptions } from './mcp.options.js';
import { oauthOptions } from './oauth.options.js';

/** An injectable class whose members are some of the options. */
type Settings<Key extends keyof ErrandConfig> = (abstract new () => Readonly<
  Pick<ErrandConfig, Key>
>) & {
  readonly keys: readonly Key[];
};

function settings<Key extends keyof ErrandConfig>(...keys: Key[]): Settings<Key> {
  return Object.assign(class {}, { keys }) as unknown as Settings<Key>;
}

/** The names of a whole category of options. */
function all<Options extends object>(options: Options): (keyof Options)[] {
  return Object.keys(options) as (keyof Options)[];
}

/** For whatever only writes links. */
export abstract class PublicAddress extends settings('publicUrl') {}

export abstract class StorageSettings extends settings(
  'databaseUrl',
  'databaseDirectUrl',
  'databasePooler',
  'databasePoolSize',
  'dataDir',
  'secrets',
) {}

export abstract class HttpSettings extends settings(
  'publicUrl',
  'path',
  'agents',
  'maxBodyBytes',
) {}

export abstract class AddressSettings extends settings('pushAllow') {}

export abstract class AccountSettings extends settings('startingPlan', 'startingFeatures') {}

export abstract class AccessSettings extends settings(
  'publicUrl',
  'host',
  'trustProxy',
  'bootstrapKey',
  'passwords',
  'rateLimit',
  'rateLimitPer',
  'failedSignInLimit',
) {}

export abstract class OAuthSettings extends settings('publicUrl', 'agents', ...all(oauthOptions)) {}

export abstract class CreditSettings extends settings('publicUrl', ...all(creditOptions)) {}

export abstract class FileSettings extends settings(
  'publicUrl',
  'databaseUrl',
  'dataDir',
  ...all(fileOptions),
) {}

export abstract class SkillSettings extends settings('defaultSkill') {}

export abstract class EngineSettings extends settings(
  'databaseUrl',
  'databasePoolSize',
  'maxRunningTasks',
  'maxSuspendedRuns',
  'maxStepResultBytes',
  'conversationLength',
  'settleTimeout',
  'replicaTimeout',
  'busyTimeout',
  'shutdownGrace',
) {}

export abstract class PushSettings extends settings('secrets', 'pageSize', 'pushTimeout') {}

export abstract class CallSettings extends settings(
  'publicUrl',
  'maxStepResultBytes',
  'shutdownGrace',
  ...all(callOptions),
) {}

export abstract class A2aSettings extends settings(
  'publicUrl',
  'host',
  'agents',
  'card',
  'signCard',
  'versions',
  'docsPath',
  'grpcPort',
  'grpcUrl',
  'maxBodyBytes',
  'streamHeartbeat',
  'streamStallTimeout',
) {}

export abstract class McpSettings extends settings(
  'publicUrl',
  'streamHeartbeat',
  ...all(mcpOptions),
) {}

export abstract class OperationsSettings extends settings('logLevel', 'requestLog', 'retention') {}

export abstract class ConsoleSettings extends settings(
  'publicUrl',
  'card',
  'console',
  'passwords',
  'docsPath',
  'mcp',
) {}

/** `publicUrl` is read through, because a host application learns its port only when it listens. */
function pick(config: ErrandConfig, keys: readonly (keyof ErrandConfig)[]): object {
  const group = Object.fromEntries(keys.map((key) => [key, config[key]]));
  const get = (): string => config.publicUrl;
  return 'publicUrl' in group ? Object.defineProperty(group, 'publicUrl', { get }) : group;
}

/** Each module is given its own group. */
export const SETTINGS: FactoryProvider[] = [
  ...[PublicAddress, StorageSettings, HttpSettings, AccountSettings, AccessSettings, OAuthSettings],
  ...[CreditSettings, FileSettings, EngineSettings, PushSettings, A2aSettings, McpSettings],
  ...[AddressSettings, SkillSettings, CallSettings, OperationsSettings, ConsoleSettings],
].map((group) => ({
  provide: group,
  inject: [ERRAND_CONFIG],
  useFactory: (config: ErrandConfig): object => pick(config, group.keys),
}));
