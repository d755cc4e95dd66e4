import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { v7 as uuidv7 } from 'uuid';
import { PushSettings } from '../../config/settings.js';
import { AddressChecker } from '../../http/address/address-checker.js';
import { CheckedClient } from '../../http/address/checked-client.js';
import { failSpan, inSpan } from '../../http/spans.js';
import { toTraceHeaders, type TraceHeaders } from '../../http/trace-headers.js';
import { startTaskSpan, type TracedTask } from '../../tasks/model/task-span.js';
import type { Destination } from '../configs/destination.js';
import type { Envelope, PushNotification } from './notification-builder.js';
import type { AttemptRecord } from './push-attempt.entity.js';
import { type Outcome, ResponseHandler } from './response-handler.js';

const UNKNOWN_SECRET: Outcome = {
  error: 'The config was encrypted with a secret that ERRAND_SECRET does not list.',
};

/** Makes single signed requests over connections that it keeps alive. */
@Injectable()
export class WebhookSender {
  private readonly client: CheckedClient;

  constructor(
    private readonly config: PushSettings,
    checker: AddressChecker,
  ) {
    this.client = new CheckedClient(checker, config.pushTimeout);
  }

  /** Sends a notification once, and gives the record of it. */
  async attempt(
    destination: Destination | undefined,
    notification: PushNotification,
    task: TracedTask,
  ): Promise<AttemptRecord> {
    const id = uuidv7();
    const startedAt = new Date();
    const started = performance.now();
    const outcome = destination
      ? await this.sendTraced(destination, notification, task)
      : UNKNOWN_SECRET;
    return {
      id,
      seq: notification.seq,
      event: notification.event,
      number: null,
      startedAt,
      durationMs: Math.round(performance.now() - started),
      httpStatus: outcome.httpStatus ?? null,
      error: outcome.error ?? null,
      retryAt: null,
    };
  }

  /** Never rejects: a failure is an outcome. */
  send(destination: Destination, envelope: Envelope, trace?: TraceHeaders): Promise<Outcome> {
    const { origin, pathname, search } = new URL(destination.url);
    const headers = { ...signedHeaders(destination, envelope), ...trace };
    return new Promise((resolve) => {
      this.client.agent.dispatch(
        { origin, path: pathname + search, method: 'POST', headers, body: envelope.body },
        new ResponseHandler(this.config.pushTimeout, resolve),
      );
    });
  }

  /** Cuts the requests in flight and closes every connection. */
  close(): Promise<void> {
    return this.client.close();
  }

  private sendTraced(
    destination: Destination,
    notification: PushNotification,
    task: TracedTask,
  ): Promise<Outcome> {
    const span = startTaskSpan(task, `webhook ${notification.event}`, SpanKind.CLIENT);
    return inSpan(span, async () => {
      const trace = toTraceHeaders(span.spanContext());
      const outcome = await this.send(destination, notification, trace);
      if (outcome.httpStatus) span.setAttribute('http.response.status_code', outcome.httpStatus);
      if (outcome.error) failSpan(span, String(outcome.httpStatus ?? 'no answer'));
      return outcome;
    });
  }
}

/**
 * The headers of one attempt. The signature is that of Standard Webhooks with the secret
 * `whsec_` + base64(token). Node's HMAC is used because the reference library hashes in JavaScript.
 */
function signedHeaders(
  { token, authentication }: Destination,
  { id, contentType, body }: Envelope,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const hmac = createHmac('sha256', token).update(`${id}.${timestamp}.`).update(body);
  const headers: Record<string, string> = {
    'content-type': contentType,
    'user-agent': 'Errand',
    'x-a2a-notification-token': token,
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${hmac.digest('base64')}`,
  };
  if (authentication?.credentials) {
    headers.authorization = `${authentication.scheme} ${authentication.credentials}`;
  }
  return headers;
}
