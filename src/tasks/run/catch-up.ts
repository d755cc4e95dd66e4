import { type Call, describeCall } from './run-journal.js';
import type { Stall } from './stall.js';

/** How long a replay waits for the skill to make a call that the journal has: at first, and on a retry. */
const PATIENCE_MS = { first: 1000, again: 5000 };

/** A call that has no result, and what sets off its work. */
export interface NewCall {
  readonly call: Call;
  readonly start: (call: Call) => void;
}

/** Holds back a skill's new calls until it has made all those in its journal, and finds it if it never will. */
export class CatchUp {
  private deferred: NewCall[] = [];
  private lastKey?: string;
  private patience?: NodeJS.Timeout;

  /** @param onOverdue Called when the skill has gone too long without making an expected call. */
  constructor(
    private readonly unreached: Set<string>,
    private readonly strayedBefore: boolean,
    private readonly onOverdue: () => void,
  ) {}

  get done(): boolean {
    return this.unreached.size === 0;
  }

  /** Notes a call, and gives the new calls that may now start. */
  reach(key: string, fresh?: NewCall): NewCall[] {
    this.lastKey = key;
    this.unreached.delete(key);
    if (fresh) {
      this.deferred.push(fresh);
    }
    if (!this.done) {
      this.expectCall();
      return [];
    }
    return this.deferred.splice(0);
  }

  expectCall(): void {
    const patience = this.strayedBefore ? PATIENCE_MS.again : PATIENCE_MS.first;
    this.patience = this.patience?.refresh() ?? setTimeout(this.onOverdue, patience);
  }

  stop(): void {
    clearTimeout(this.patience);
  }

  /** Names the call that was expected, and what the skill did instead. */
  stall(
    instead = `went on to ${describeCall(this.deferred[0]?.call.key ?? this.lastKey ?? '')}`,
  ): Stall {
    const [expected = ''] = this.unreached;
    const error = `it ${instead}, and no longer calls ${describeCall(expected)} before that`;
    return { cause: 'strayed', error };
  }
}
