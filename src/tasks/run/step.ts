import { PublicError } from '../../protocol/errors.js';
import type { RetryAdvice } from '../model/retry-advice.js';
import type { Edit } from '../model/task-draft.js';
import type { StallCause } from '../model/task-head.js';
import { isShortage } from './error-verdict.js';
import type { Call } from './run-journal.js';
import type { Run } from './run.js';
import { StepAttempt } from './step-attempt.js';
import type { StepMeter } from './step-meter.js';
import type { StepInFlight } from './steps-in-flight.js';

const FIRST_PAUSE_MS = 200;

/** A longer pause between attempts is a stall, which holds no slot. */
const LONGEST_QUICK_PAUSE_MS = 5000;

/** The longest pause of a task that may not stall. */
const LONGEST_PAUSE_MS = 30_000;

/** So many shortages of Errand's own are waited out in the run. None costs the step an attempt. */
const QUICK_SHORTAGES = 5;

/** What follows a failed attempt. */
export type NextMove =
  | { readonly move: 'retry'; readonly pause: number }
  | { readonly move: 'stall'; readonly cause: StallCause }
  | { readonly move: 'throw' };

/** One step of a run, from its first attempt until it has a result or is left for a later run. */
export class Step implements StepInFlight {
  /** When its latest attempt began. */
  since = 0;
  /** How many attempts have failed, those of earlier runs included. */
  failures: number;
  private shortages = 0;
  private attempt?: StepAttempt;
  private endPause?: () => void;

  constructor(
    readonly run: Run,
    readonly call: Call,
    readonly options: Readonly<{ attempts: number; cost: number; timeout: number }>,
  ) {
    this.failures = run.journal.failuresOf(call.key);
  }

  /** Whether its failure is not worth recording: the run was aborted, or ended by a misuse in it. */
  isMoot(error: unknown): boolean {
    const { exit } = this.run.state;
    return this.run.aborted || (exit?.reason === 'threw' && exit.error === error);
  }

  /** What the latest attempt has said that it used, if anything. */
  get meter(): StepMeter | undefined {
    return this.attempt?.meter;
  }

  begin(held?: Edit[]): StepAttempt {
    return (this.attempt = new StepAttempt(this.run, this.call, this.options.cost, held));
  }

  /** Counts a failed attempt, and decides what follows it. */
  afterFailure(error: unknown, advice: RetryAdvice, now: number): NextMove {
    const { run, options } = this;
    if (isShortage(error)) {
      return ++this.shortages > QUICK_SHORTAGES && run.part === 'run'
        ? { move: 'stall', cause: 'shortage' }
        : { move: 'retry', pause: Math.min(backoff(this.shortages), LONGEST_QUICK_PAUSE_MS) };
    }
    if (++this.failures >= options.attempts || error instanceof PublicError || advice.permanent) {
      return { move: 'throw' };
    }
    const pause = Math.max(backoff(this.failures), (advice.retryAt ?? now) - now);
    if (pause > LONGEST_QUICK_PAUSE_MS && run.mayStall()) {
      return { move: 'stall', cause: 'error' };
    }
    return pause > LONGEST_PAUSE_MS ? { move: 'throw' } : { move: 'retry', pause };
  }

  abort(): void {
    this.attempt?.abort();
    this.interrupt();
  }

  interrupt(): void {
    this.endPause?.();
  }

  /** Waits between attempts, unless the run stops first. */
  pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.endPause = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

function backoff(failures: number): number {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);
  return longest * (0.75 + Math.random() / 4);
}
