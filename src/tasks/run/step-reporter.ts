import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../config/clock.js';
import { Roster } from '../../database/roster.js';
import { SweepEvery } from '../../database/sweep.js';
import { chainOf } from '../model/error-chain.js';
import { retryAdviceOf } from '../model/retry-advice.js';
import { FailedAttempts } from '../store/failed-attempts.js';
import { type SlowStepList, SlowSteps } from '../store/slow-steps.js';
import { isShortage } from './error-verdict.js';
import type { Run } from './run.js';
import type { Step } from './step.js';

const SLOW_MS = 1000;
const MAX_SLOW_STEPS_OF_TASK = 100;

/**
 * Stores what a task's page needs and its journal lacks: errors, and which steps are in flight. A
 * step that succeeds within a second causes no write.
 */
@Injectable()
export class StepReporter {
  private readonly inFlight = new Roster<{ step: Step; over(): void }>();
  private saved = new Map<string, SlowStepList>();

  constructor(
    private readonly attempts: FailedAttempts,
    private readonly slowSteps: SlowSteps,
    private readonly clock: Clock,
  ) {}

  /** Gives the function to call when the attempt is over. */
  attemptBegan(step: Step): () => void {
    const over: () => void = this.inFlight.add({ step, over: () => over() });
    return over;
  }

  attemptFailed({ run, call, since }: Step, error: unknown): void {
    this.add(run, call.key, error, since);
  }

  /** An error has left `run` or `settle`. One that a step threw is on record already. */
  threw(run: Run, error: unknown): void {
    const passedOn = run.failures
      .behind(error)
      .some((step) => error instanceof Error && step.error?.message === error.message);
    if (!passedOn) this.add(run, run.part, error);
  }

  /** A database that is short is given no more to write. */
  private add(run: Run, key: string, error: unknown, since?: number): void {
    if (isShortage(error)) return;
    const at = this.clock.now();
    const { status } = retryAdviceOf(error, at);
    this.attempts.add(run.head.id, key, { since, at, status, chain: chainOf(error) });
  }

  /** One statement writes the lists that have changed. */
  @SweepEvery(SLOW_MS / 2)
  protected async saveSlowSteps(): Promise<void> {
    const lists = this.slowStepsByTask();
    const changed = [...lists].filter(([id, list]) => !isDeepStrictEqual(list, this.saved.get(id)));
    const over = [...this.saved].filter(([id]) => !lists.has(id));
    if (changed.length + over.length === 0) return;
    await this.slowSteps.save([
      ...changed.map(([, list]) => list),
      ...over.map(([, { task }]) => ({ task, steps: [] })),
    ]);
    this.saved = lists;
  }

  private slowStepsByTask(): Map<string, SlowStepList> {
    const lists = new Map<string, SlowStepList>();
    const threshold = this.clock.now() - SLOW_MS;
    for (const attempt of this.inFlight) {
      const { run, call, since, failures } = attempt.step;
      // Work that never heeds its signal may never end.
      if (run.state.name === 'closed') attempt.over();
      else if (since <= threshold || failures > 0) {
        const { id, attempt } = run.head;
        const list = lists.get(id) ?? { task: { id, attempt }, steps: [] };
        if (list.steps.length < MAX_SLOW_STEPS_OF_TASK) list.steps.push({ key: call.key, since });
        lists.set(id, list);
      }
    }
    return lists;
  }
}
