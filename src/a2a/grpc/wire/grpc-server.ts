import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Socket } from 'node:net';
import { type sendUnaryData, Server, ServerCredentials } from '@grpc/grpc-js';
import { SettingsError } from '../../../config/settings-error.js';
import type { A2aSettings } from '../../../config/settings.js';
import { withDeadline } from '../../../database/deadline.js';
import { isStreaming, type Operation, OPERATIONS } from '../../calls/dialect.js';
import { GrpcCall, type Wire } from './grpc-call.js';
import { definitionOf } from './messages.js';

/** How long calls in flight get to finish when the server stops. */
const DRAIN_MS = 1000;

/** Pings keep a quiet stream open through proxies, and find callers that have vanished. */
const PING_MS = 30_000;

/** Messages are decoded after sign-in, and in a place where a bad one gets a proper error. */
const asBytes = (bytes: Buffer): Buffer => bytes;

type Handler = (call: GrpcCall) => Promise<void>;

/** The A2A service on a port of its own. TLS ends at a proxy, as it does for HTTP. */
export class GrpcServer {
  private readonly server: Server;
  /** Errand takes the connections itself, so that it can close one whose caller does not read. */
  private readonly listener = createServer({ noDelay: true });
  private readonly sockets = new Map<string, Socket>();
  /** Calls wait until this has been given what answers them. */
  serve!: (handler: Handler) => void;
  private readonly handler = new Promise<Handler>((resolve) => (this.serve = resolve));

  constructor(private readonly config: A2aSettings) {
    this.server = new Server({
      'grpc.max_receive_message_length': config.maxBodyBytes,
      'grpc.keepalive_time_ms': PING_MS,
      'grpc.enable_channelz': 0,
    });
    OPERATIONS.forEach((operation) => this.register(operation));
    const injector = this.server.createConnectionInjector(ServerCredentials.createInsecure());
    this.listener.on('connection', (socket) => {
      const peer = `${socket.remoteAddress}:${socket.remotePort}`;
      this.sockets.set(peer, socket);
      socket.once('close', () => this.sockets.delete(peer));
      injector.injectConnection(socket);
    });
  }

  /** Gives the port, which the system picks for 0. */
  async bind(port: number): Promise<number> {
    const { host } = this.config;
    const address = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    try {
      await once(this.listener.listen({ host, port }), 'listening');
      return (this.listener.address() as AddressInfo).port;
    } catch (error) {
      this.server.forceShutdown();
      const { message } = error as Error;
      const reason = message.includes('EADDRINUSE')
        ? 'another program is using that port'
        : message;
      const problem = `Cannot listen on ${address}: ${reason}`;
      throw new SettingsError([{ option: 'grpcPort', problem }]);
    }
  }

  async close(): Promise<void> {
    this.listener.close();
    await withDeadline(new Promise((resolve) => this.server.tryShutdown(resolve)), DRAIN_MS);
    this.server.forceShutdown();
  }

  private register(operation: Operation): void {
    const handle = (wire: Wire, answer?: sendUnaryData<Buffer>): void => {
      const socket = this.sockets.get(wire.getPeer());
      const call = new GrpcCall(operation, wire, socket, this.config.streamStallTimeout, answer);
      void this.handler.then((handler) => handler(call));
    };
    const type = isStreaming(operation) ? 'serverStream' : 'unary';
    this.server.register(definitionOf(operation).path, handle, asBytes, asBytes, type);
  }
}
