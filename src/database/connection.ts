import pg from 'pg';
import {
  endsConnection,
  explainLostStatement,
  isReadOnly,
  isTransient,
  lacksPrivilege,
  markUnavailable,
  wentUnanswered,
} from './database-errors.js';
import type { Statement } from './sql.js';

/**
 * A plan that was cached while a table was nearly empty may walk all of it, and PostgreSQL keeps the
 * plan until the table is next analysed. So a busy connection plans afresh about once a second.
 */
const REPLAN_AFTER = { statements: 100, milliseconds: 1000 };

export interface ConnectionOptions extends pg.ClientConfig {
  /**
   * Given behind a pooler that lends a session for one transaction only. Statements are then not
   * prepared, and this SQL begins each transaction.
   */
  transactionSetup?: string;
  /** Hears of each statement that fails because the database is unavailable. */
  onFailure?: (error: Error) => void;
}

/** The terms of a transaction that may go on for longer than the pool's limits allow. */
export interface LongTransaction {
  /** How many milliseconds a statement or a pause may take. */
  readonly timeLimit: number;
  /** Its `application_name`, by which it can be found and ended. */
  readonly name: string;
}

/** A driver client that marks outages in its errors and cannot crash the process by dying. */
export class Connection extends pg.Client {
  /** Why the connection can no longer be used. */
  lost?: Error;
  /** It may lead to a server that is no longer the primary, so it is closed once it is free. */
  retired = false;
  /** Holds for the next transaction. */
  long?: LongTransaction;
  /** Set once a transaction's work has failed. What it still sends would run after the rollback. */
  rollingBack = false;
  private readonly transactionSetup?: string;
  private readonly onFailure?: (error: Error) => void;
  private plans = { uses: 0, since: 0 };

  get hasStalePlans(): boolean {
    const { statements, milliseconds } = REPLAN_AFTER;
    return this.plans.uses > statements && performance.now() - this.plans.since > milliseconds;
  }

  constructor(config?: ConnectionOptions) {
    super(config);
    this.transactionSetup = config?.transactionSetup;
    this.onFailure = config?.onFailure;
    // The pool listens only while a client is idle, and an error without a listener is fatal.
    this.on('error', (error) => {
      this.lost ??= markUnavailable(error);
    });
  }

  run<Row>(statement: string | Statement, values?: unknown[]): Promise<{ rows: Row[] }> {
    if (typeof statement === 'string' || this.transactionSetup !== undefined) {
      const text = typeof statement === 'string' ? statement : statement.text;
      return this.query(text, values) as Promise<{ rows: Row[] }>;
    }
    this.plans.uses += 1;
    // Statements are shared, and the driver may write to what it is given. It is slow to copy own members.
    return this.query(Object.create(statement), values) as Promise<{ rows: Row[] }>;
  }

  /** Run it before the connection is lent: a borrower's statements must keep their order. */
  async discardPlans(): Promise<void> {
    this.plans = { uses: 0, since: performance.now() };
    await this.run('DISCARD PLANS');
  }

  /** Never rejects: the server rolls back by itself when a connection is lost. */
  async rollBack(): Promise<void> {
    try {
      await this.run('ROLLBACK');
    } catch (error) {
      this.lost ??= error as Error;
    }
  }

  /** Drops the socket at once. `end()` would wait for a peer that may never answer. */
  destroy(): void {
    this.connection.stream.destroy();
  }

  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- stands for every overload
  override query(...args: unknown[]): any {
    const [statement, ...rest] = args;
    if (this.rollingBack && statement !== 'ROLLBACK') {
      return Promise.reject(new Error('The transaction is over, and takes no more statements.'));
    }
    const sent = typeof statement === 'string' ? this.withLimits(statement) : statement;
    const result: unknown = super.query(...([sent, ...rest] as [string]));
    if (!isPromise(result)) {
      return result;
    }
    return result.then(
      (answer) => {
        // PostgreSQL reports no error when it turns the commit of a failed transaction into a rollback.
        if (statement === 'COMMIT' && answer.command === 'ROLLBACK') {
          throw new Error('The transaction was rolled back, because a statement in it had failed.');
        }
        return answer;
      },
      (error: Error) => {
        // Only Errand's own statements are objects, and only those have names.
        const own = typeof statement === 'object';
        throw this.classify(own ? explainLostStatement(error) : error, own);
      },
    );
  }

  private withLimits(statement: string): string | pg.QueryConfig {
    const { transactionSetup = '', long } = this;
    const begins = statement === 'BEGIN' || statement === 'START TRANSACTION';
    const text =
      begins && (transactionSetup || long)
        ? `BEGIN; ${transactionSetup} ${long ? setupOf(long) : ''}`
        : statement;
    return long ? ({ text, query_timeout: long.timeLimit + 1000 } as pg.QueryConfig) : text;
  }

  private classify(error: Error, own: boolean): Error {
    if (!this.lost && (wentUnanswered(error) || endsConnection(error))) {
      this.lost = error;
      this.destroy();
    }
    this.retired ||= isReadOnly(error);
    if (this.lost || isTransient(error) || (own && lacksPrivilege(error))) {
      markUnavailable(error);
      this.onFailure?.(error);
    }
    return error;
  }
}

function setupOf({ timeLimit, name }: LongTransaction): string {
  return `
    SET LOCAL statement_timeout = ${timeLimit};
    SET LOCAL idle_in_transaction_session_timeout = ${timeLimit};
    SET LOCAL application_name = ${pg.escapeLiteral(name)};`;
}

function isPromise(result: unknown): result is Promise<pg.QueryResult> {
  return typeof (result as Partial<Promise<unknown>> | undefined)?.then === 'function';
}
