import { once } from 'node:events';
import {
  createServer,
  IncomingMessage,
  type Server,
  type ServerOptions,
  ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { ExpressAdapter } from '@nestjs/platform-express';
import type { Express, Request, Response } from 'express';
import { SettingsError } from '../config/settings-error.js';
import { dropWhenSlow } from './drop-when-slow.js';

const HTTP_LIMITS = {
  // These two bound the reading of a request. Its answer may take as long as it needs.
  headersTimeout: 20_000,
  // The last resort, for an upload. `dropWhenSlow` ends a request that trickles.
  requestTimeout: 6 * 3_600_000,
  connectionsCheckingInterval: 5000,
  // TCP probes keep a quiet blocking call open through NAT, and find callers that have vanished.
  keepAlive: true,
  keepAliveInitialDelay: 30_000,
};

const BACKLOG = 4096;

/** How long requests in flight get to finish when the server stops. */
const DRAIN_MS = 1000;

/**
 * Express on a port that is bound before the application is built. The advertised URL is then known
 * even for port 0, and a port that is taken stops the boot before it makes a key that nobody sees.
 */
export class BoundAdapter extends ExpressAdapter {
  private readonly server: Server;
  private readonly early: [IncomingMessage, ServerResponse][] = [];

  constructor(keepAliveTimeout: number) {
    super();
    const messages = expressMessages(this.getInstance());
    this.server = createServer({ ...HTTP_LIMITS, keepAliveTimeout, ...messages });
  }

  /** Gives the port. Requests wait until Nest calls `listen`. */
  async bind(host: string, port: number): Promise<number> {
    this.server.on('request', (request, response) => this.early.push([request, response]));
    try {
      await once(this.server.listen({ host, port, backlog: BACKLOG }), 'listening');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const option = code === 'EADDRINUSE' || code === 'EACCES' ? 'port' : 'host';
      const reason = code === 'EADDRINUSE' ? 'another program is using that port' : code;
      throw new SettingsError([{ option, problem: `Cannot listen on ${host}:${port}: ${reason}` }]);
    }
    return (this.server.address() as AddressInfo).port;
  }

  override initHttpServer(): void {
    this.setHttpServer(this.server);
  }

  override listen(...args: unknown[]): Server {
    const express = this.getInstance<Express>();
    this.server.removeAllListeners('request').on('request', express);
    this.server.on('request', (request) => dropWhenSlow(request));
    this.early.splice(0).forEach((exchange) => this.server.emit('request', ...exchange));
    (args.at(-1) as () => void)();
    return this.server;
  }

  override async close(): Promise<void> {
    this.early.splice(0).forEach(([request]) => request.destroy());
    const closed = new Promise((resolve) => this.server.close(resolve));
    // A connection whose answer ends after `close()` would be kept alive.
    const sweep = setInterval(() => this.server.closeIdleConnections(), 20);
    const deadline = setTimeout(() => this.server.closeAllConnections(), DRAIN_MS);
    await closed;
    clearInterval(sweep);
    clearTimeout(deadline);
  }
}

/**
 * Server options that have Node make its requests and responses as Express's own from the start.
 * Express otherwise swaps the prototype of each, which sends all of Node's HTTP code down V8's slow
 * paths and costs about a third of a call's time.
 */
function expressMessages(express: Express): ServerOptions {
  class ExpressRequest extends IncomingMessage {}
  class ExpressResponse<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  express.request = Object.setPrototypeOf(ExpressRequest.prototype, express.request) as Request;
  express.response = Object.setPrototypeOf(ExpressResponse.prototype, express.response) as Response;
  return { IncomingMessage: ExpressRequest, ServerResponse: ExpressResponse };
}
