import { Injectable, Logger } from '@nestjs/common';
import { isSpanContextValid, type Span, SpanKind, trace } from '@opentelemetry/api';
import type { Request, Response } from 'express';
import { Counter, Histogram } from 'prom-client';
import { callerOf } from '../auth/route-access.js';
import { OperationsSettings } from '../config/settings.js';
import { type CallEnd, RequestObserver } from '../http/correlation.guard.js';
import { correlate, type Correlation, logFieldsOf } from '../http/correlation.js';
import { failSpan, startSpan } from '../http/spans.js';
import { isTaskId } from '../tasks/store/ownership.js';
import { MetricsRegistry } from './metrics/metrics-registry.js';

/** Proxies' number for a caller who left before the answer began. */
const CALLER_LEFT = 499;

const LOWEST_LOGGED = { all: 0, errors: 400, off: Infinity };

type TaskNames = Partial<Record<'taskId' | 'id', unknown>>;

/** A request that is over. Its route is a pattern: a URL can hold a link's secret or a token. */
interface Served {
  method: string;
  route: string;
  status: number;
}

/** Gives each request to Errand's routes its counts, its span and its line in the log. */
@Injectable()
export class RequestRecorder extends RequestObserver {
  private readonly logger = new Logger('Request');
  private readonly lowestLogged: number;
  private readonly requests: Counter<keyof Served>;
  private readonly durations: Histogram<'method' | 'route'>;

  constructor(config: OperationsSettings, registry: MetricsRegistry) {
    super();
    const { requestLog = config.logLevel === 'debug' ? 'all' : 'errors' } = config;
    this.lowestLogged = LOWEST_LOGGED[requestLog];
    this.requests = new Counter({
      name: 'errand_http_requests_total',
      help: 'Requests that this replica has finished.',
      labelNames: ['method', 'route', 'status'],
      registers: [registry],
    });
    this.durations = new Histogram({
      name: 'errand_http_request_duration_seconds',
      help: 'The time to the end of the answer, which for a stream is the end of the stream.',
      labelNames: ['method', 'route'],
      buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 600],
      registers: [registry],
    });
  }

  observe(request: Request, response: Response, correlation: Correlation): void {
    const route = routeOf(request);
    const end = this.begin(request.method, route, correlation, request);
    response.on('close', () =>
      end(response.headersSent ? response.statusCode : undefined, callerOf(request)),
    );
  }

  begin(method: string, route: string, correlation: Correlation, request?: Request): CallEnd {
    const started = performance.now();
    // Under an instrumented HTTP server, the request has its server span already.
    const kind = trace.getActiveSpan() ? SpanKind.INTERNAL : SpanKind.SERVER;
    const span = startSpan(`${method} ${route}`, { kind }, correlation.span);
    if (isSpanContextValid(span.spanContext())) correlation.span = span.spanContext();

    return (status = CALLER_LEFT, who) => {
      const ms = performance.now() - started;
      const served = { method, route, status };
      this.requests.inc(served);
      this.durations.observe({ method, route }, ms / 1000);
      const logged = status >= this.lowestLogged;
      if (request && (logged || span.isRecording())) {
        correlation.taskId ??= taskNamedBy(request, route);
      }
      if (logged) {
        this.logger[status >= 500 ? 'warn' : 'log'](`${method} ${route} ${status}`, {
          ...logFieldsOf(correlate({}, correlation)),
          ...served,
          durationMs: Math.round(ms),
          accountId: who?.accountId,
          credentialId: who?.credentialId,
        });
      }
      if (span.isRecording()) endSpan(span, served, correlation);
    };
  }
}

/** Express needs a colon that starts no parameter to be escaped. */
function routeOf({ route }: Request): string {
  return String((route as { path: unknown }).path).replaceAll('\\', '');
}

/** The task in the path, or in the parameters of a JSON-RPC call. */
function taskNamedBy({ params, body }: Request, route: string): string | undefined {
  const given = (route.includes('/tasks/') ? params : (body as { params?: unknown })?.params) ?? {};
  const { taskId, id, message } = given as { message?: TaskNames } & TaskNames;
  const named = taskId ?? id ?? message?.taskId;
  return typeof named === 'string' && isTaskId(named) ? named : undefined;
}

function endSpan(span: Span, { method, route, status }: Served, correlation: Correlation): void {
  span.setAttributes({
    'http.request.method': method,
    'http.route': route,
    'http.response.status_code': status,
    'errand.request.id': correlation.requestId,
    'errand.task.id': correlation.taskId,
  });
  if (status >= 500) failSpan(span, String(status));
  span.end();
}
