import pg from 'pg';
import { detached } from './async-scope.js';
import { Connection, type ConnectionOptions } from './connection.js';
import { markUnavailable } from './database-errors.js';
import { withDeadline } from './deadline.js';
import type { Statement } from './sql.js';

type PooledConnection = Connection & { release(drop?: Error | boolean): void };

type Checkout = (error?: Error, connection?: Connection, release?: (error?: Error) => void) => void;

export interface PoolOptions extends pg.PoolConfig {
  /** PostgreSQL settings for every connection. */
  settings?: Record<string, string>;
  /** Whether a pooler in transaction mode stands in between. Settings then hold for transactions only. */
  pooled?: boolean;
}

/** How long closing waits for connections that are still in use. */
const CLOSE_GRACE_MS = 500;

/** The longest that a free connection stays out of the driver's pool. */
const SPARE_MS = 50;

function release(connection: PooledConnection): void {
  connection.release(connection.lost ?? connection.retired);
}

/** TypeORM gives a connection back as it is, and the next borrower would join its transaction. */
function releaseClean(connection: PooledConnection, error = connection.lost): void {
  connection.lost ??= error;
  if (error || connection.getTransactionStatus() === 'I') {
    release(connection);
  } else {
    void connection.rollBack().then(() => release(connection));
  }
}

/** A pool of {@link Connection}s. Failing to get one counts as an outage. */
export class Pool {
  /** Runs before every checkout, in the caller's context, and refuses it by throwing. */
  guard?: () => void;
  /** Hears of each call that finds the database unavailable, whoever made it. */
  onFailure?: (error: Error) => void;

  private readonly pool: pg.Pool;
  private readonly connections = new Set<Connection>();
  private readonly pooled: boolean;
  /** The connection that was used last. Each checkout from the driver costs two timers and a tick. */
  private spare?: PooledConnection;
  private spareTimer?: NodeJS.Timeout;
  private closing?: Promise<void>;

  constructor({ settings = {}, pooled = false, ...options }: PoolOptions) {
    const setup = Object.entries(settings)
      .map(([name, value]) => `SET ${pooled ? 'LOCAL ' : ''}${name} = ${pg.escapeLiteral(value)};`)
      .join(' ');
    this.pooled = pooled;
    const connectionOptions: ConnectionOptions = {
      transactionSetup: pooled ? setup : undefined,
      onFailure: (error) => this.onFailure?.(error),
    };
    this.pool = new pg.Pool({
      ...options,
      ...connectionOptions,
      Client: Connection,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool does await it
      onConnect: setup && !pooled ? (client) => client.query(setup) : undefined,
    });
    // The pool has already dropped the idle connection that this reports.
    this.pool.on('error', () => undefined);
    this.onConnection((connection) => {
      this.connections.add(connection);
      connection.once('end', () => this.connections.delete(connection));
    });
  }

  /** Calls `listener` with every connection, present and future. */
  onConnection(listener: (connection: Connection) => void): void {
    this.connections.forEach((connection) => listener(connection));
    this.pool.on('connect', (client) => listener(client as unknown as Connection));
  }

  /** Lends a connection for the length of `work`. */
  async use<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.acquire();
    try {
      if (connection.hasStalePlans) {
        await connection.discardPlans();
      }
      return await work(connection);
    } finally {
      this.keepOrRelease(connection);
    }
  }

  /** Runs one statement. Unlike `pg.Pool.query`, it keeps the connection when the statement fails. */
  run<Row>(statement: string | Statement, values?: unknown[]): Promise<{ rows: Row[] }> {
    const work = (connection: Connection): Promise<{ rows: Row[] }> =>
      connection.run<Row>(statement, values);
    // Behind a pooler, a statement outside a transaction would have none of the time limits.
    return this.pooled && typeof statement !== 'string' ? this.transaction(work) : this.use(work);
  }

  /** Runs `work` between BEGIN and COMMIT. */
  transaction<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.use(async (connection) => {
      await connection.run('BEGIN');
      try {
        const result = await work(connection);
        await connection.run('COMMIT');
        return result;
      } catch (error) {
        await connection.rollBack();
        throw error;
      }
    });
  }

  /** The part of `pg.Pool` that TypeORM uses. */
  forTypeorm(): object {
    return {
      on: (): void => undefined,
      connect: (callback: Checkout): void => {
        this.acquire().then(
          (connection) =>
            callback(undefined, connection, (error) => releaseClean(connection, error)),
          callback,
        );
      },
      end: (callback: () => void): void => callback(),
    };
  }

  /** Closes the idle connections now, and the others when their borrowers have done. */
  retireConnections(): void {
    this.connections.forEach((connection) => (connection.retired = true));
    this.releaseSpare();
    for (let idle = this.pool.idleCount; idle > 0; idle--) {
      this.checkOut().then(release, () => undefined);
    }
  }

  close(): Promise<void> {
    this.closing ??= this.drain();
    return this.closing;
  }

  private async acquire(): Promise<PooledConnection> {
    this.guard?.();
    try {
      let connection = this.takeSpare() ?? (await this.checkOut());
      while (connection.retired || connection.lost) {
        release(connection);
        connection = await this.checkOut();
      }
      return connection;
    } catch (error) {
      this.onFailure?.(error as Error);
      throw markUnavailable(error as Error);
    }
  }

  private keepOrRelease(connection: PooledConnection): void {
    const unfit = connection.lost !== undefined || connection.retired;
    if (unfit || this.spare || this.pool.waitingCount > 0 || this.closing) {
      return release(connection);
    }
    this.spare = connection;
    this.spareTimer ??= detached(() => setTimeout(() => this.releaseSpare(), SPARE_MS));
  }

  private takeSpare(): PooledConnection | undefined {
    const { spare } = this;
    this.spare = undefined;
    return spare;
  }

  private releaseSpare(): void {
    clearTimeout(this.spareTimer);
    this.spareTimer = undefined;
    const spare = this.takeSpare();
    if (spare) release(spare);
  }

  private checkOut(): Promise<PooledConnection> {
    return this.pool.connect() as unknown as Promise<PooledConnection>;
  }

  private async drain(): Promise<void> {
    this.releaseSpare();
    await withDeadline(this.pool.end(), CLOSE_GRACE_MS);
    this.connections.forEach((connection) => connection.destroy());
  }
}
