import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { A2aSettings } from '../../config/settings.js';
import { toPublicError } from '../../http/public-error.js';
import { httpReaderOf } from '../../http/reader-of.js';
import type { HttpReader } from '../../http/readers/http-reader.js';
import type { StreamItem, TaskStream } from '../../tasks/model/task-stream.js';
import type { Exchange } from './binding.js';
import { errorFrame, EVENT_STREAM_HEADERS, eventFrames, HEARTBEAT_FRAME } from './event-frames.js';

/**
 * Writes task streams as Server-Sent Events. The next batch is read only once the last has left, so
 * a reader holds one batch at most, however far behind it is.
 */
@Injectable()
export class EventStreams {
  private readonly open = new Set<Response>();
  private heartbeat?: NodeJS.Timeout;

  constructor(private readonly config: A2aSettings) {}

  /**
   * Resolves once the first events are written, so that an error before then is an ordinary
   * response and an open stream keeps none of Nest's call chain alive. A skill's `reply()` or
   * `admit()` may outlast a client's patience, so the heartbeat does not wait for them.
   */
  async start(exchange: Exchange, opening: Promise<TaskStream>): Promise<void> {
    const { response } = exchange;
    const slowStart = setTimeout(() => {
      this.add(response);
      response.write(HEARTBEAT_FRAME);
    }, this.config.streamHeartbeat);
    try {
      const stream = await opening;
      if (response.closed) {
        this.remove(response);
        return stream.close();
      }
      response.once('close', () => stream.close());
      void this.pump(exchange, stream, await stream.next());
    } catch (error) {
      if (!response.headersSent) throw error;
      this.fail(exchange, error);
    } finally {
      clearTimeout(slowStart);
    }
  }

  private async pump(exchange: Exchange, stream: TaskStream, batch?: StreamItem[]): Promise<void> {
    const { response } = exchange;
    const reader = httpReaderOf(response);
    this.add(response);
    try {
      while (batch && !response.closed) {
        const flushed = reader.write(eventFrames(exchange, batch));
        reader.release();
        // A suspended function keeps its variables, and a quiet stream may wait for weeks.
        batch = undefined;
        if (!flushed) await this.drained(response, reader);
        batch = await stream.next();
      }
      response.end();
    } catch (error) {
      this.fail(exchange, error);
    } finally {
      this.remove(response);
      stream.close();
    }
  }

  private fail(exchange: Exchange, error: unknown): void {
    this.remove(exchange.response);
    exchange.response.end(errorFrame(exchange, toPublicError(error, exchange.request)));
  }

  /** A socket's timeout starts afresh while bytes leave, so a slow reader is not a stalled one. */
  private async drained(response: Response, reader: HttpReader): Promise<void> {
    const socket = response.req.socket;
    const usualTimeout = socket.timeout ?? 0;
    const drop = (): void => void response.destroy();
    socket.on('timeout', drop).setTimeout(this.config.streamStallTimeout);
    await reader.flushed();
    socket.off('timeout', drop).setTimeout(usualTimeout);
  }

  private add(response: Response): void {
    if (!response.headersSent) response.writeHead(200, EVENT_STREAM_HEADERS);
    this.open.add(response);
    this.heartbeat ??= setInterval(() => this.beat(), this.config.streamHeartbeat).unref();
  }

  private remove(response: Response): void {
    this.open.delete(response);
    if (this.open.size > 0) return;
    clearInterval(this.heartbeat);
    this.heartbeat = undefined;
  }

  private beat(): void {
    for (const response of this.open) {
      if (!response.writableNeedDrain) response.write(HEARTBEAT_FRAME);
    }
  }
}
