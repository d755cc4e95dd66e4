import type { Socket } from 'node:net';
import { Metadata, type sendUnaryData, type ServerWritableStream } from '@grpc/grpc-js';
import { type Correlation, readCorrelation } from '../../../http/correlation.js';
import { A2aError, type PublicError } from '../../../protocol/errors.js';
import type { StreamItem, TaskStream } from '../../../tasks/model/task-stream.js';
import type { Operation } from '../../calls/dialect.js';
import type { Call } from '../../calls/negotiator.js';
import type { JsonObject } from '../../requests/proto-json.js';
import { GrpcReader } from './grpc-reader.js';
import { decodeRequest, encodeResult } from './messages.js';
import { toStatus } from './status.js';

/** A call as grpc-js hands it over. Only that of a streaming operation can be written to. */
export type Wire = ServerWritableStream<Buffer, Buffer>;

const CLOSED_EARLY =
  'The stream closed early: its replica is stopping, or its token no longer works. ' +
  'Subscribe to the task again.';
const STALLED = 'The stream was not read for too long. Subscribe to the task again.';

/** One gRPC call: what came with it, and the ways to answer it. */
export class GrpcCall {
  readonly correlation: Correlation;
  readonly reader: GrpcReader;
  /** The metadata, with repeated entries joined by commas. */
  readonly headers: Record<string, string | undefined>;

  /** @param answer Takes the result or the error of an operation that has no stream. */
  constructor(
    readonly operation: Operation,
    readonly wire: Wire,
    socket: Socket | undefined,
    private readonly stallTimeout: number,
    private readonly answer?: sendUnaryData<Buffer>,
  ) {
    const first = wire.metadata.getMap();
    this.headers = Object.fromEntries(
      Object.keys(first).map((name) => [name, wire.metadata.get(name).join(',') || undefined]),
    );
    this.correlation = readCorrelation(first);
    this.reader = this.correlation.reader = new GrpcReader(wire, socket, stallTimeout);
  }

  decode(): JsonObject {
    return decodeRequest(this.operation, this.wire.request);
  }

  readonly whenCancelled = (stop: () => void): void => {
    if (this.wire.cancelled) stop();
    else this.wire.once('cancelled', stop);
  };

  sendResult(call: Call, result: object | null): void {
    const bytes = encodeResult(this.operation, result);
    this.sendTerms(call);
    this.answer!(null, this.reader.send(bytes));
  }

  async sendStream(call: Call, stream: TaskStream): Promise<void> {
    try {
      this.whenCancelled(() => stream.close());
      this.sendTerms(call);
      await this.pump(stream);
      this.wire.end();
    } finally {
      stream.close();
    }
  }

  sendError(error: PublicError): void {
    const status = toStatus(error, this.correlation.requestId);
    if (this.answer) this.answer(status);
    else this.wire.emit('error', status);
  }

  private sendTerms({ version, extensions }: Call): void {
    const metadata = new Metadata();
    metadata.set('a2a-version', version);
    metadata.set('x-request-id', this.correlation.requestId);
    if (extensions.length > 0) metadata.set('a2a-extensions', extensions.join(', '));
    this.wire.sendMetadata(metadata);
  }

  /** The next batch is read only once the last has left, so a reader holds one batch at most. */
  private async pump(stream: TaskStream): Promise<void> {
    const { operation, wire, reader } = this;
    // A suspended function keeps its variables, so each item is taken out of the batch.
    const sendFirst = (batch: StreamItem[]): Promise<void> =>
      this.write(reader.send(encodeResult(operation, batch.pop()!.response), batch.length > 0));
    for (let batch = await stream.next(); batch; batch = await stream.next()) {
      const final = batch.at(-1)?.final;
      batch.reverse();
      while (batch.length > 0) {
        if (wire.cancelled) return;
        await sendFirst(batch);
        reader.sent();
      }
      reader.release();
      if (final) return;
    }
    // An OK status would tell the caller that it has seen everything.
    if (!wire.cancelled) throw new A2aError('UNAVAILABLE', CLOSED_EARLY);
  }

  /** Waits for the message itself: `drain` counts messages, whatever their size. */
  private write(bytes: Buffer): Promise<void> {
    // No closure may hold the bytes, of which grpc-js keeps a copy.
    let done!: () => void;
    const left = new Promise<void>((resolve, reject) => {
      const stalled = (): void => reject(new A2aError('UNAVAILABLE', STALLED));
      const timer = setTimeout(stalled, this.stallTimeout);
      done = (): void => {
        clearTimeout(timer);
        this.wire.off('cancelled', done);
        resolve();
      };
    });
    this.wire.on('cancelled', done).write(bytes, done);
    return left;
  }
}
