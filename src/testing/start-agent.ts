import { randomBytes } from 'node:crypto';
import {
  type ClassProvider,
  type FactoryProvider,
  type INestApplication,
  Module,
  type ModuleMetadata,
  type ValueProvider,
} from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { Test, type TestingModuleBuilder } from '@nestjs/testing';
import { type Duration, toMilliseconds } from '../config/duration.js';
import {
  ERRAND_CONFIG,
  type ErrandConfig,
  type ErrandOptions,
  resolveConfig,
} from '../config/errand-config.js';
import { bootServer } from '../server/create-server.js';
import { SkillRegistry } from '../skills/skill-registry.js';
import { RunObserver } from '../tasks/run/run-observer.js';
import { placeStandIns } from './place-stand-ins.js';
import { ReplayChecker } from './replay-checker.js';
import { RestWatch } from './rest-watch.js';
import type { StandIn } from './stand-in.js';
import { TestAgent } from './test-agent.js';
import { TestObserver } from './test-observer.js';
import { createEmptyDataDir, createThrowawayDataDir } from './throwaway-database.js';

/** A provider that takes the place of the one with its token, in whichever module that is. */
export type Override = ValueProvider | ClassProvider | FactoryProvider;

/**
 * What to boot: skills as `providers`, or the modules that hold them as `imports`. The settings of
 * an imported `ErrandModule` are not used.
 */
export interface AgentSetup extends Pick<ModuleMetadata, 'providers' | 'imports' | 'controllers'> {
  /** Providers that replace those with the same token, in any module. */
  overrides?: Override[];
  /** What takes the place of remote agents, by the name or the URL that skills call. */
  standIns?: Record<string, StandIn>;
  /**
   * The server's options. Without a `databaseUrl` or `dataDir` it gets a throwaway database. With
   * one, it uses that empty database and leaves it in place.
   */
  options?: ErrandOptions;
  /** Whether to replay a skill after every step and wait, and compare. The default is `true`. */
  forceReplay?: boolean;
  /**
   * How long a task may keep running before the test fails, in real time. The default is 30
   * seconds.
   */
  timeout?: Duration;
}

/** High enough that no test meets it by chance. */
const RATE_LIMIT = 1_000_000;

/** Boots skills on a throwaway database. Call `close()` on the result when the tests are over. */
export async function startAgent(setup: AgentSetup): Promise<TestAgent> {
  const { options = {}, overrides = [], forceReplay = true } = setup;
  const timeout = toMilliseconds(setup.timeout ?? '30s');
  const key = options.bootstrapKey ?? randomBytes(24).toString('hex');
  const observer = new TestObserver(forceReplay);
  // With a database server, the folder is only for files.
  const storage = options.dataDir
    ? undefined
    : await (options.databaseUrl ? createEmptyDataDir() : createThrowawayDataDir());
  try {
    const app = await bootApplication(
      { ...setup, overrides: [...overrides, { provide: RunObserver, useValue: observer }] },
      {
        port: 0,
        logLevel: 'error',
        shutdownGrace: '1s',
        rateLimit: RATE_LIMIT,
        secrets: [randomBytes(24).toString('hex')],
        dataDir: storage?.dataDir,
        ...options,
        bootstrapKey: key,
      },
    );
    placeStandIns(app, setup.standIns ?? {});
    if (forceReplay) {
      const checker = new ReplayChecker(observer);
      for (const skill of app.get(SkillRegistry).all()) {
        skill.handler = checker.watch(skill);
      }
    }
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => (closing ??= app.close().finally(storage?.remove));
    const rest = new RestWatch(app, timeout);
    const url = (await app.getUrl()) + app.get<ErrandConfig>(ERRAND_CONFIG).path;
    return new TestAgent(app, url, key, close, observer, rest);
  } catch (error) {
    await storage?.remove();
    throw error;
  }
}

@Module({})
class AgentUnderTest {}

/** Starts the server with a team's modules, and with some providers replaced. */
function bootApplication(
  { imports = [], providers = [], controllers = [], overrides = [] }: AgentSetup,
  options: ErrandOptions,
): Promise<INestApplication> {
  const agent = { module: AgentUnderTest, imports, providers, controllers };
  return bootServer(agent, options, async ({ root, adapter, logger, port }) => {
    const builder = Test.createTestingModule({ imports: [root] });
    // A module may import ErrandModule with the settings of a real database, which must stay shut.
    builder.overrideProvider(ERRAND_CONFIG).useValue(resolveConfig({ ...options, port }));
    overrides.forEach((override) => replace(builder, override));
    const module = await builder.setLogger(logger).compile();
    return module.createNestApplication<NestExpressApplication>(adapter, {
      logger,
      bodyParser: false,
    });
  });
}

function replace(builder: TestingModuleBuilder, override: Override): void {
  const provider = builder.overrideProvider(override.provide);
  if ('useFactory' in override) {
    provider.useFactory({ factory: override.useFactory, inject: override.inject });
  } else if ('useClass' in override) {
    provider.useClass(override.useClass);
  } else {
    provider.useValue(override.useValue);
  }
}
