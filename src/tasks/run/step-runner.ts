import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Clock } from '../../config/clock.js';
import { toMilliseconds } from '../../config/duration.js';
import { EngineSettings } from '../../config/settings.js';
import { isUnavailable } from '../../database/database-errors.js';
import { PublicError } from '../../protocol/errors.js';
import type { StepOptions, StepTools } from '../../skills/task-context.js';
import { requireName } from '../model/call-keys.js';
import { requireCredits } from '../model/funds.js';
import { LATE, type LateStep, retryNote } from '../model/journal-entry.js';
import { retryAdviceOf } from '../model/retry-advice.js';
import { storeError } from '../model/stored-error.js';
import type { Edit } from '../model/task-draft.js';
import { TaskTable } from '../store/task-table.js';
import { requireOutsideStep } from './misuse.js';
import type { Finding } from './result-recorder.js';
import type { Call } from './run-journal.js';
import { RunObserver } from './run-observer.js';
import { INTERRUPTED } from './run-state.js';
import type { Run } from './run.js';
import { LONGEST_TRANSACTION_MS } from './skill-transactions.js';
import { stallFor } from './stall.js';
import { payFor, StepCosts } from './step-costs.js';
import { StepInterceptors } from './step-interceptors.js';
import { StepReporter } from './step-reporter.js';
import { toStepResult } from './step-result.js';
import { Step } from './step.js';

const DEFAULT_ATTEMPTS = 3;
const DEFAULT_TIMEOUT_MS = 3_600_000;

type Work<T> = (tools: StepTools) => T | Promise<T>;

/** Runs steps: retries them, and journals what comes of each. */
@Injectable()
export class StepRunner {
  constructor(
    private readonly costs: StepCosts,
    private readonly interceptors: StepInterceptors,
    private readonly observer: RunObserver,
    private readonly reporter: StepReporter,
    private readonly table: TaskTable,
    private readonly clock: Clock,
    private readonly config: EngineSettings,
  ) {}

  step<T>(
    run: Run,
    kind: 'step' | 'stream',
    name: string,
    work: Work<T>,
    options?: StepOptions,
  ): Promise<T> {
    return this.start(run, kind, name, options, async (step) => {
      const value = await this.perform(step, work);
      await run.recorder.record(step.call, (draft) => payFor(draft, step, { value }));
    });
  }

  transact<T>(
    run: Run,
    name: string,
    work: (manager: EntityManager, tools: StepTools) => T | Promise<T>,
    options?: StepOptions,
  ): Promise<T> {
    return this.start(run, 'transact', name, options, (step) => {
      let value: unknown;
      const commit = (journal: Edit): Promise<boolean> =>
        run.writer.transact(
          async (manager) => {
            const held: Edit[] = [];
            value = await this.perform(step, (tools) => work(manager, tools), held);
            return [...held, journal];
          },
          { wanted: () => mayBegin(run), timeout: step.options.timeout },
        );
      return run.recorder.record(step.call, (draft) => payFor(draft, step, { value }), commit);
    });
  }

  /** A step of Errand's own, which reads something that may change. */
  read<T>(run: Run, name: string, read: () => Promise<Finding>): Promise<T> {
    return this.start(run, 'read', name, undefined, async ({ call }) => {
      const finding = await read();
      await run.recorder.record(call, () => finding);
    });
  }

  private start<T>(
    run: Run,
    kind: Call['kind'],
    name: string,
    { attempts = DEFAULT_ATTEMPTS, cost = 0, timeout: given }: StepOptions = {},
    attempt: (step: Step) => Promise<void>,
  ): Promise<T> {
    if (kind !== 'stream') {
      requireName('The name of a step', name);
    }
    requireOutsideStep(run, `${kind}("${name}")`);
    if (!(attempts >= 1)) {
      throw new RangeError(`The step "${name}" needs "attempts" to be 1 or more.`);
    }
    requireCredits(`The cost of the step "${name}"`, cost);
    const longest = kind === 'transact' ? LONGEST_TRANSACTION_MS : Infinity;
    const timeout = Math.min(
      given === undefined ? DEFAULT_TIMEOUT_MS : toMilliseconds(given),
      longest,
    );
    return run.call(kind, name, (call) => {
      const step = new Step(run, call, { attempts, cost, timeout });
      run.track(step, () => this.retry(step, attempt));
    });
  }

  private async retry(step: Step, attempt: (step: Step) => Promise<void>): Promise<void> {
    const { run, call, options } = step;
    do {
      step.since = this.clock.now();
      const over = this.reporter.attemptBegan(step);
      try {
        const confirmed = run.writer.confirm();
        if (confirmed !== true && !((await confirmed) && mayBegin(run))) return;
        if (options.cost > 0 && !(await this.costs.hold(run, call, options.cost))) return;
        return await attempt(step);
      } catch (error) {
        if (run.aborted) return;
        // Without the note, the next try would take the step for progress and start the stall afresh.
        if (step.isMoot(error)) break;
        this.reporter.attemptFailed(step, error);
        if (!(await this.handle(step, error))) return;
      } finally {
        over();
      }
    } while (run.live);
    await run.write((draft) => draft.journal.push(retryNote(call.key, step.failures)));
  }

  /** Gives whether the step is still without a result. */
  private async handle(step: Step, error: unknown): Promise<boolean> {
    const { run, call } = step;
    const now = this.clock.now();
    const advice = retryAdviceOf(error, now);
    const next = step.afterFailure(error, advice, now);
    if (!(error instanceof PublicError)) {
      this.observer.failed(run.head, `the step "${call.name}" threw`, error);
    }
    if (next.move === 'throw') {
      await run.recorder.record(call, (draft) =>
        payFor(draft, step, { error: storeError(error, advice) }),
      );
      return false;
    }
    if (next.move === 'stall') {
      run.exit({ reason: 'stalled', stall: stallFor(next.cause, error, call.name) });
    } else if (run.live) {
      // A write that goes through shows that the database is back.
      await (isUnavailable(error) && run.write(() => {}));
      await step.pause(next.pause);
    }
    run.notBefore = Math.max(run.notBefore, advice.retryAt ?? 0);
    return true;
  }

  /** One attempt at a step's work. Gives its result as a replay will read it. */
  private async perform(step: Step, work: Work<unknown>, held?: Edit[]): Promise<unknown> {
    const { run, call, options } = step;
    const attempt = step.begin(held);
    const value = await attempt.perform(
      () => this.interceptors.around(run.head, call, attempt.tools, work),
      options.timeout,
      // A transaction that was given up has been rolled back.
      () => !held && this.noteLate(step),
    );
    return toStepResult(call.name, value, this.config.maxStepResultBytes);
  }

  private noteLate({ run: { head }, call, options: { cost } }: Step): void {
    const value: LateStep = { name: call.name, at: new Date(this.clock.now()).toISOString(), cost };
    this.observer.finishedLate(head, value);
    // The log has it, if the database cannot take it.
    this.table.addNote(head.id, { key: LATE + call.key, kind: 'note', value }).catch(() => {});
  }
}

/** Work that has not begun when its run is interrupted is left for the next run. */
function mayBegin({ state }: Run): boolean {
  return state.name !== 'stopping' && state.name !== 'closed' && state.exit !== INTERRUPTED;
}
