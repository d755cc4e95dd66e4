import type { Server } from 'node:http';
import { Server as TlsServer } from 'node:tls';
import {
  Inject,
  Logger,
  Module,
  type NestModule,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { HttpAdapterHost, ModuleRef } from '@nestjs/core';
import { FirstAccount } from '../auth/keys/first-account.js';
import { ERRAND_CONFIG, type ErrandConfig } from '../config/errand-config.js';
import { isLoopback } from '../config/loopback.js';
import { ErrandRouter } from '../http/mount/errand-router.js';
import { BoundAdapter } from './bound-adapter.js';

/** Inside a team's application, does what `serve()` does for a server of Errand's own. */
@Module({})
export class HostedModule implements NestModule, OnApplicationBootstrap {
  private readonly logger = new Logger('Errand');
  private first?: FirstAccount;

  constructor(
    @Inject(ERRAND_CONFIG) private readonly config: ErrandConfig,
    private readonly adapterHost: HttpAdapterHost,
    private readonly moduleRef: ModuleRef,
    private readonly router: ErrandRouter,
  ) {
    // Added as the application is made, so that it comes first. A testing module gets its adapter
    // later, and an application context has none.
    adapterHost.init$.subscribe(() => {
      const { httpAdapter } = adapterHost;
      if (httpAdapter?.getType() === 'express') httpAdapter.use(router.bypassParsers);
    });
  }

  /** Nest calls this before any module starts. */
  configure(): void {
    const { httpAdapter } = this.adapterHost;
    // The test harness has loaded a module that imports ErrandModule.
    if (httpAdapter instanceof BoundAdapter) return;
    this.router.shareOrigin();
    this.first = this.moduleRef.get(FirstAccount, { strict: false });
    // The application picks the address to listen on, so `host` does not tell whether it is deployed.
    this.first.attended &&= isLoopback(
      new URL(this.config.publicUrl).hostname.replace(/[[\]]/g, ''),
    );
    const server = httpAdapter.getHttpServer() as Server;
    server.once('listening', () => this.announce(server));
  }

  /** Not through the logger, which may be off, and not later, when listening may have failed. */
  onApplicationBootstrap(): void {
    const key = this.first?.generatedKey;
    if (key) process.stdout.write(`\nErrand's first API key, shown only this once: ${key}\n\n`);
  }

  private announce(server: Server): void {
    const { config } = this;
    const setupPage = this.first?.setupUrl?.slice(config.publicUrl.length);
    const address = server.address();
    if (!config.hasPublicUrl && typeof address === 'object' && address) {
      const url = new URL(config.publicUrl);
      url.protocol = server instanceof TlsServer ? 'https:' : 'http:';
      url.port = String(address.port);
      if (address.address === '::1') url.hostname = '[::1]';
      config.publicUrl = url.origin + config.path;
    }
    this.logger.log(`The agent card is at ${config.publicUrl}/.well-known/agent-card.json`);
    if (setupPage) {
      process.stdout.write(
        `Choose a password for its console: ${config.publicUrl}${setupPage}\n\n`,
      );
    }
    if (process.listenerCount('SIGTERM') === 0) {
      this.logger.warn(
        'Call app.enableShutdownHooks() before app.listen(). Without it, the tasks of a stopped ' +
          'process wait until its heartbeat has lapsed.',
      );
    }
  }
}
