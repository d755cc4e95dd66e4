import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type DataSource, type EntityManager, QueryRunnerAlreadyReleasedError } from 'typeorm';
import type { DatabaseConfig } from '../config/errand-config.js';
import { AsyncScope } from './async-scope.js';
import type { Backend } from './backend.js';
import { migrateJobs } from './boss.js';
import type { Connection, LongTransaction } from './connection.js';
import { migrate, openDataSource } from './data-source.js';
import { isTransient, markUnavailable } from './database-errors.js';
import { DatabaseHealth } from './database-health.js';
import { errandEntities } from './errand-entity.decorator.js';
import { ServerBackend } from './server-backend.js';
import type { Sql, Statement } from './sql.js';

async function openBackend(config: DatabaseConfig): Promise<Backend> {
  if (config.databaseUrl) {
    return ServerBackend.open(config);
  }
  const { EmbeddedBackend } = await import('./embedded/embedded-backend.js');
  return EmbeddedBackend.open(config.dataDir);
}

/** Errand's PostgreSQL, a server or embedded. It is connected and migrated before it is injected. */
@Injectable()
export class Database implements Sql, OnApplicationShutdown {
  /** @internal */
  readonly health: DatabaseHealth;
  private readonly ormWork = new AsyncScope<EntityManager>();

  private constructor(
    /** @internal */
    readonly backend: Backend,
    readonly embedded: boolean,
    /** Errand's own data source. It is never the host application's default one. */
    readonly orm: DataSource,
    /** The migrations that opening it applied. */
    readonly migrated: readonly string[],
  ) {
    this.health = new DatabaseHealth(backend);
    backend.enginePool.guard = backend.ormPool.guard = (): void => {
      if (this.ormWork.current()) {
        throw new Error(
          'Inside a transaction, use the manager that it gives you, as in manager.getRepository(). ' +
            'Another connection would not be part of the transaction, and could deadlock with it.',
        );
      }
    };
  }

  static async open(config: DatabaseConfig): Promise<Database> {
    const backend = await openBackend(config);
    try {
      const embedded = !config.databaseUrl;
      const migrated = await backend.withoutLimits(async (pool) => {
        await migrateJobs(pool, embedded);
        return migrate(pool);
      });
      const orm = await openDataSource(backend.ormPool, { entities: errandEntities() });
      return new Database(backend, embedded, orm, migrated);
    } catch (error) {
      await backend.close();
      throw error;
    }
  }

  /** Runs a prepared statement in a transaction of its own. */
  async query<Row>(statement: Statement, values?: unknown[]): Promise<Row[]> {
    return (await this.backend.enginePool.run<Row>(statement, values)).rows;
  }

  /** A short transaction. `work` must use `tx` alone: the embedded database has one connection. */
  transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    return this.backend.enginePool.transaction(async (connection) => {
      let running = true;
      try {
        return await work({
          async query<Row>(statement: Statement, values?: unknown[]): Promise<Row[]> {
            if (!running) {
              throw new Error(`The transaction had ended before "${statement.name}" was run.`);
            }
            return (await connection.run<Row>(statement, values)).rows;
          },
        });
      } finally {
        running = false;
      }
    });
  }

  /**
   * A TypeORM transaction. While `work` runs, it is refused any other connection.
   * @param long For one whose statements or pauses may take more than the usual 10 s.
   */
  async ormTransaction<T>(
    work: (manager: EntityManager) => Promise<T>,
    long?: LongTransaction,
  ): Promise<T> {
    const runner = this.orm.createQueryRunner();
    const connection = (await runner.connect()) as Connection;
    // The embedded database has no such limits, and could not enforce them.
    connection.long = this.embedded ? undefined : long;
    try {
      return await runner.manager.transaction((manager) =>
        this.ormWork
          .run(manager, () => work(manager))
          .catch((error: unknown) => {
            connection.rollingBack = true;
            throw error;
          }),
      );
    } catch (error) {
      // TypeORM releases the runner of a connection that dies, and then reports only that.
      throw (error instanceof QueryRunnerAlreadyReleasedError && connection.lost) || error;
    } finally {
      Object.assign(connection, { long: undefined, rollingBack: false });
      await runner.release();
    }
  }

  close(): Promise<void> {
    this.health.close();
    return this.backend.close();
  }

  onApplicationShutdown(): Promise<void> {
    return this.close();
  }
}

/** Runs statements, unprepared, on a manager's connection: Errand's or the host application's. */
export function sqlOf(manager: EntityManager): Sql {
  return {
    async query<Row>({ text }: Statement, values?: unknown[]): Promise<Row[]> {
      const runner = manager.queryRunner ?? manager.connection.createQueryRunner();
      try {
        return (await runner.query(text, values, true)).records as Row[];
      } catch (error) {
        throw isTransient(error) ? markUnavailable(error as Error) : error;
      } finally {
        if (runner !== manager.queryRunner) {
          await runner.release();
        }
      }
    },
  };
}
