import type { PublicError } from '../../protocol/errors.js';
import { escapeLineBreaks } from '../../protocol/line-breaks.js';
import type { StreamItem } from '../../tasks/model/task-stream.js';
import { withFinalStatus } from '../v03/stream-ending.js';
import type { Exchange } from './exchange.js';

export const EVENT_STREAM_HEADERS = {
  'Content-Type': 'text/event-stream',
  // These two keep proxies and compression middleware from holding events back.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

/** A comment with no blank line after it, which older Python clients would take for an event. */
export const HEARTBEAT_FRAME = ': heartbeat\n';

/** A batch of events as Server-Sent Events. */
export function eventFrames({ binding, dialect, request }: Exchange, batch: StreamItem[]): string {
  let text = '';
  for (const { seq, response, final } of dialect.version === '0.3'
    ? withFinalStatus(batch)
    : batch) {
    const data = binding.result(request, dialect.response(response, final === true));
    if (seq !== undefined) text += `id: ${seq}\n`;
    text += `data: ${JSON.stringify(data)}\n\n`;
  }
  return escapeLineBreaks(text);
}

/** The last event of a stream that has failed. */
export function errorFrame(
  { binding, request }: Pick<Exchange, 'binding' | 'request'>,
  error: PublicError,
): string {
  const data = JSON.stringify(binding.error(request, error).body);
  return escapeLineBreaks(`event: error\ndata: ${data}\n\n`);
}
