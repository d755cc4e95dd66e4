import { setTimeout as sleep } from 'node:timers/promises';
import { detached } from './async-scope.js';
import type { Backend } from './backend.js';
import { isContention, isReadOnly, isStorageFault, wentUnanswered } from './database-errors.js';
import { withDeadline } from './deadline.js';
import { FailureLog } from './failure-log.js';
import type { Statement } from './sql.js';
import { checkWrite, DEFAULT_PROBE } from './write-checks.js';

const CHECK_EVERY_MS = 1000;
const ANSWER_WITHIN_MS = 2000;

/** A storage fault is believed for this long, even if a check finds room where a task found none. */
const STORAGE_FAULT_LASTS_MS = 5000;
const ROOM_KILOBYTES = 256;

interface Failures {
  readOnly: boolean;
  unanswered: boolean;
}

/**
 * Knows whether Errand can write. A call that succeeds tells it nothing and costs nothing. One that
 * fails starts a check each second, which goes on until a check passes and no call has failed since.
 */
export class DatabaseHealth {
  private readonly log = new FailureLog();
  private probe = DEFAULT_PROBE;
  /** What the next check has to look into. */
  private failures: Failures | undefined;
  private storageFault?: { error: Error; until: number };
  /** The latest check's result, for as long as checks are being made. */
  private verdict?: Promise<boolean>;
  private asking?: Promise<boolean>;
  private down = false;
  private closed = false;

  constructor(private readonly backend: Backend) {
    backend.enginePool.onFailure = backend.ormPool.onFailure = (error): void => this.report(error);
  }

  /** Has every check run this statement, which must need what a real write does and change nothing. */
  probeWith(statement: Statement): void {
    this.probe = statement;
  }

  /** Takes note of a call that found the database unavailable. */
  report(error: Error): void {
    if (this.closed) {
      return;
    }
    if (isStorageFault(error)) {
      this.storageFault = { error, until: performance.now() + STORAGE_FAULT_LASTS_MS };
    } else if (!this.down && !isContention(error)) {
      detached(() => this.log.callFailed(error));
    }
    this.failures ??= { readOnly: false, unanswered: false };
    this.failures.readOnly ||= isReadOnly(error);
    this.failures.unanswered ||= wentUnanswered(error);
    if (!this.verdict) {
      // The failed call gives its connection back first.
      this.verdict = Promise.resolve(true);
      detached(() => setImmediate(() => void this.watch()));
    }
  }

  /** However many ask at once, they share one statement. */
  async canWrite(): Promise<boolean> {
    this.asking ??= this.ask().finally(() => (this.asking = undefined));
    return (await withDeadline(this.asking, ANSWER_WITHIN_MS)) ?? false;
  }

  close(): void {
    this.closed = true;
  }

  private async ask(): Promise<boolean> {
    if (this.storageFault || (await this.verdict) === false) {
      return false;
    }
    try {
      await checkWrite(this.backend.enginePool, this.probe);
      return true;
    } catch (error) {
      this.report(error as Error);
      return false;
    }
  }

  private async watch(): Promise<void> {
    while (this.failures && !this.closed) {
      const { failures } = this;
      this.failures = undefined;
      this.verdict = this.check(failures);
      await this.verdict;
      await sleep(CHECK_EVERY_MS, undefined, { ref: false });
    }
    this.verdict = undefined;
  }

  private async check({ readOnly, unanswered }: Failures): Promise<boolean> {
    // After a failover, each connection to the old primary would fail a call or cost a timeout.
    if (readOnly || unanswered) {
      this.backend.reconnect();
    }
    const error = await this.findObstacle(unanswered);
    this.down = error !== undefined;
    if (!error) {
      this.log.recovered();
    } else if (!this.closed) {
      this.failures ??= { readOnly: false, unanswered: false };
      this.log.cannotWrite(error);
    }
    return !error;
  }

  private async findObstacle(unanswered: boolean): Promise<Error | undefined> {
    const fault = this.storageFault;
    if (fault && performance.now() < fault.until) {
      return fault.error;
    }
    try {
      // Only a real commit shows a primary that waits for a standby which is gone.
      const commitOnly = unanswered ? 0 : undefined;
      await checkWrite(this.backend.enginePool, this.probe, fault ? ROOM_KILOBYTES : commitOnly);
    } catch (error) {
      return error as Error;
    }
    if (this.storageFault === fault) {
      this.storageFault = undefined;
    }
    return this.storageFault?.error;
  }
}
