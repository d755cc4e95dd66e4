import type { Span } from '@opentelemetry/api';
import ms from 'ms';
import { inSpan } from '../../http/spans.js';
import type { StepTools } from '../../skills/task-context.js';
import { CallKeys, stableId } from '../model/call-keys.js';
import { skillScope, type StepScope } from '../model/skill-scope.js';
import type { Edit } from '../model/task-draft.js';
import { startTaskSpan } from '../model/task-span.js';
import { uncatchable } from './misuse.js';
import type { Call } from './run-journal.js';
import type { Run } from './run.js';
import { StepMeter } from './step-meter.js';

/** The longest delay that a timer can hold. */
const FOREVER = 2 ** 31 - 1;

/** One attempt at a step's work, which is given up when it outlasts its timeout. */
export class StepAttempt implements StepScope {
  readonly name: string;
  readonly keys: CallKeys;
  abandoned = false;
  meter?: StepMeter;
  private span?: Span;
  private controller?: AbortController;
  private reject?: (reason: unknown) => void;

  constructor(
    private readonly run: Run,
    private readonly call: Call,
    private readonly cost: number,
    readonly held?: Edit[],
  ) {
    this.name = call.name;
    this.keys = new CallKeys(call.key);
  }

  get signal(): AbortSignal {
    return (this.controller ??= new AbortController()).signal;
  }

  get key(): string {
    return stableId(this.run.head.id, this.call.key);
  }

  get tools(): StepTools {
    return new AttemptTools(this);
  }

  abort(reason?: unknown): void {
    (this.controller ??= new AbortController()).abort(reason);
  }

  abandon(reason: unknown): void {
    this.abandoned = true;
    this.reject?.(reason);
    this.abort(reason);
  }

  /** Gives what `work` gives. `onLate` is told if it succeeds when that can no longer be recorded. */
  perform<T>(work: () => T | Promise<T>, timeout: number, onLate: () => void): Promise<T> {
    const { run, call } = this;
    const { head } = run;
    const timer = timeout < FOREVER ? setTimeout(() => this.timeOut(timeout), timeout) : undefined;
    timer?.unref();
    const attempt = (): Promise<T> =>
      new Promise<T>((resolve, reject) => {
        const fail = (error: unknown): void => {
          clearTimeout(timer);
          // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- the skill's own
          reject(error);
        };
        this.reject = fail;
        skillScope.run({ task: head, run, step: this }, work, head).then((value) => {
          clearTimeout(timer);
          resolve(value);
          if (this.abandoned || run.state.name === 'closed') onLate();
        }, fail);
      });
    this.span = startTaskSpan(head, `${call.kind} ${call.name}`);
    return inSpan(this.span, attempt);
  }

  measure(change: (meter: StepMeter) => void): void {
    if (!this.abandoned) {
      const meter = (this.meter ??= new StepMeter(this.name, this.cost));
      uncatchable(this.run, () => change(meter));
      if (this.span?.isRecording()) {
        this.span.setAttributes(meter.attributes);
      }
    }
  }

  private timeOut(timeout: number): void {
    const message = `The step "${this.name}" was given up after ${ms(timeout, { long: true })}.`;
    this.abandon(Object.assign(new Error(message), { name: 'TimeoutError', code: 'STEP_TIMEOUT' }));
  }
}

/**
 * What a step's work is given. The key and the signal cost something to make, and most steps use
 * neither, so they are getters. They are the object's own, so that a copy has them too.
 */
class AttemptTools implements StepTools {
  declare readonly key: string;
  declare readonly signal: AbortSignal;
  readonly #attempt: StepAttempt;

  // Getters that are made for each object would turn it into a slow dictionary.
  static readonly #getters = (['key', 'signal'] as const).map((name) => ({
    name,
    enumerable: true,
    get(this: AttemptTools): unknown {
      return this.#attempt[name];
    },
  }));

  constructor(attempt: StepAttempt) {
    this.#attempt = attempt;
    AttemptTools.#getters.forEach((getter) => Object.defineProperty(this, getter.name, getter));
  }

  readonly charge: StepTools['charge'] = (credits) =>
    this.#attempt.measure((meter) => meter.charge(credits));

  readonly recordUsage: StepTools['recordUsage'] = (usage) =>
    this.#attempt.measure((meter) => meter.record(usage));
}
