import type { PublicError } from '../../protocol/errors.js';
import { escapeLineBreaks } from '../../protocol/line-breaks.js';
import type { StreamItem } from '../../tasks/model/task-stream.js';
import type { Exchange } from './binding.js';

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
  const items = dialect.version === '0.3' ? withFinalStatus(batch) : batch;
  let text = '';
  for (const { seq, response, final } of items) {
    const data = binding.result(request, dialect.response(response, final === true));
    if (seq !== undefined) text += `id: ${seq}\n`;
    text += `data: ${JSON.stringify(data)}\n\n`;
  }
  return escapeLineBreaks(text);
}

/**
 * A 0.3 client stops reading at a status update with `final`. A stream that ends on its snapshot,
 * as it does for a repeated message, has none, so the snapshot's status is sent again as one.
 */
function withFinalStatus(items: StreamItem[]): StreamItem[] {
  const last = items.at(-1);
  if (!last?.final || !('task' in last.response)) return items;
  const { id: taskId, contextId, status } = last.response.task;
  return [...items, { ...last, response: { statusUpdate: { taskId, contextId, status } } }];
}

/** The last event of a stream that has failed. */
export function errorFrame(
  { binding, request }: Pick<Exchange, 'binding' | 'request'>,
  error: PublicError,
): string {
  const data = JSON.stringify(binding.error(request, error).body);
  return escapeLineBreaks(`event: error\ndata: ${data}\n\n`);
}
