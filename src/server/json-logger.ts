import { inspect } from 'node:util';
import type { LoggerService } from '@nestjs/common';
import { trace } from '@opentelemetry/api';
import { type DestinationStream, type Level, type Logger, pino } from 'pino';
import type { ErrandConfig } from '../config/errand-config.js';
import { describeError } from '../http/describe-error.js';
import { standardOutput } from '../operations/standard-output.js';
import { skillScope } from '../tasks/model/skill-scope.js';
import { taskLogFields } from '../tasks/model/task-span.js';

/** Nest tells of every module and route as it starts. */
const BOOT_CONTEXTS = new Set([
  'NestFactory',
  'InstanceLoader',
  'RoutesResolver',
  'RouterExplorer',
  'NestApplication',
]);

const STACK = /\n\s+at /;

/** The task whose code is logging, and the active trace. Both are known without any tracking of ours. */
function surroundings(): object {
  const task = skillScope.current()?.task;
  const traceId = trace.getActiveSpan()?.spanContext().traceId;
  return { ...(task && taskLogFields(task)), ...(traceId && { traceId }) };
}

/** Writes what goes through Nest's `Logger` as one line of JSON each. */
export class JsonLogger implements LoggerService {
  readonly fatal = this.writer('fatal');
  readonly error = this.writer('error');
  readonly warn = this.writer('warn');
  readonly debug = this.writer('debug');
  readonly verbose = this.writer('trace');
  private readonly pino: Logger;

  constructor(level: ErrandConfig['logLevel'], destination?: DestinationStream) {
    this.pino = pino(
      {
        level,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      destination ?? standardOutput.open((lines) => this.reportDropped(lines)),
    );
  }

  log(message: unknown, ...rest: unknown[]): void {
    this.write(BOOT_CONTEXTS.has(rest.at(-1) as string) ? 'debug' : 'info', message, rest);
  }

  /** The method for one level. */
  private writer(level: Level): LoggerService['log'] {
    return (message: unknown, ...rest: unknown[]) => this.write(level, message, rest);
  }

  private reportDropped(droppedLines: number): void {
    const message = `${droppedLines} lines of the log were dropped, because standard output was not read.`;
    this.pino.error({ context: 'Log', droppedLines }, message);
  }

  /** Nest passes the context last. Before it come a stack, an error, fields or more text. */
  private write(level: Level, message: unknown, rest: unknown[]): void {
    if (!this.pino.isLevelEnabled(level)) {
      return;
    }
    const last = rest.at(-1);
    const hasContext = typeof last === 'string' && !STACK.test(last);
    const fields: Record<string, unknown> = {
      context: hasContext ? last : undefined,
      ...surroundings(),
    };
    const words: string[] = [];
    [message, ...(hasContext ? rest.slice(0, -1) : rest)].forEach((value, index) => {
      if (value instanceof Error) {
        fields.stack = describeError(value);
      } else if (typeof value === 'object') {
        Object.assign(fields, value);
      } else if (typeof value === 'string' && index > 0 && STACK.test(value)) {
        fields.stack = value;
      } else if (value !== undefined) {
        words.push(typeof value === 'string' ? value : inspect(value));
      }
    });
    this.pino[level](
      fields,
      words.join(' ') || (fields.stack as string | undefined)?.split('\n', 1)[0],
    );
  }
}
