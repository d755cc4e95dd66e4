import { isIPv6 } from 'node:net';
import { z } from 'zod';
import { accessOptions } from './access.options.js';
import { agentOptions } from './agent.options.js';
import { callOptions } from './call.options.js';
import { consoleOptions } from './console.options.js';
import { creditOptions } from './credit.options.js';
import { fileOptions } from './file.options.js';
import { isLoopback } from './loopback.js';
import { mcpOptions } from './mcp.options.js';
import { mountOptions, withPath } from './mount.options.js';
import { oauthOptions } from './oauth.options.js';
import { operationsOptions } from './operations.options.js';
import { protocolOptions } from './protocol.options.js';
import { pushOptions } from './push.options.js';
import { MIN_SECRET_LENGTH, serverOptions } from './server.options.js';
import { describeIssue, type SettingProblem, SettingsError, toProblems } from './settings-error.js';
import { taskOptions } from './task.options.js';

export const optionsSchema = z.strictObject({
  ...serverOptions,
  ...mountOptions,
  ...accessOptions,
  ...protocolOptions,
  ...taskOptions,
  ...pushOptions,
  ...fileOptions,
  ...callOptions,
  ...oauthOptions,
  ...creditOptions,
  ...consoleOptions,
  ...mcpOptions,
  ...operationsOptions,
  ...agentOptions,
});

type Options = z.output<typeof optionsSchema>;

/** The options of `ErrandModule.forRoot()`. */
export type ErrandOptions = z.input<typeof optionsSchema>;

/** The options after validation, with every default filled in. Inject it with {@link ERRAND_CONFIG}. */
export type ErrandConfig = Options & {
  /** It ends with `path`. */
  publicUrl: string;
  /** Whether `publicUrl` was given. If not, it follows the port that a host application listens on. */
  hasPublicUrl: boolean;
};

/** The injection token of {@link ErrandConfig}. */
export const ERRAND_CONFIG = Symbol('ErrandConfig');

/** Validates the options and fills in the defaults. Throws a {@link SettingsError}. */
export function resolveConfig(options: ErrandOptions): ErrandConfig {
  const config = parse(options);
  const problems = problemsTogether(config);
  if (problems.length > 0) {
    throw new SettingsError(problems);
  }
  const host = isIPv6(config.host) ? `[${config.host}]` : config.host;
  const publicUrl = withPath(config.publicUrl ?? `http://${host}:${config.port}`, config.path);
  return { ...config, publicUrl, hasPublicUrl: config.publicUrl !== undefined };
}

/** What it takes to open the database. */
export type DatabaseConfig = Pick<Options, 'databaseUrl' | 'databasePoolSize' | 'dataDir'> &
  Partial<Pick<Options, 'databasePooler' | 'databaseDirectUrl'>>;

/** For a command that opens the database and serves nothing, and so needs no URL or secret. */
export function resolveDatabaseConfig(options: ErrandOptions): DatabaseConfig {
  return parse(options);
}

function parse(options: ErrandOptions): Options {
  const result = optionsSchema.safeParse(options, { error: describeIssue });
  if (!result.success) {
    throw new SettingsError(result.error.issues.flatMap(toProblems));
  }
  return result.data;
}

/** What is wrong only in view of another option. */
function problemsTogether(config: Options): SettingProblem[] {
  const problems: SettingProblem[] = [];
  if (!config.publicUrl && !isLoopback(config.host)) {
    problems.push({
      option: 'publicUrl',
      problem: `Required to listen on ${config.host}. Give the URL that clients will use`,
    });
  }
  if (config.databaseUrl && config.secrets.length === 0) {
    problems.push({
      option: 'secrets',
      problem:
        `Required with a PostgreSQL server: ${MIN_SECRET_LENGTH} characters or more, the same on ` +
        'every replica. "openssl rand -hex 32" makes one',
    });
  }
  if (config.blobDir && config.blobS3?.bucket) {
    problems.push({ option: 'blobDir', problem: 'Set it or a bucket, not both' });
  }
  return problems;
}
