import { Logger } from '@nestjs/common';
import type { EntityManager, EntitySubscriberInterface, QueryRunner } from 'typeorm';

type Callback = () => unknown;

/** The callbacks that wait in a transaction, or in one of its savepoints. */
interface Level {
  readonly callbacks: Callback[];
  /** Absent for the outermost level that has been seen, which may itself be a savepoint. */
  readonly outer?: Level;
}

const logger = new Logger('Database');
const levels = new WeakMap<QueryRunner, Level>();

function enter(runner: QueryRunner, level: Level | undefined): void {
  if (level && runner.isTransactionActive) {
    levels.set(runner, level);
  } else {
    levels.delete(runner);
  }
}

/** TypeORM would report a callback's error as the failure of a transaction that has committed. */
async function call(callback: Callback): Promise<void> {
  try {
    await callback();
  } catch (error) {
    logger.error('An afterCommit callback failed.', (error as Partial<Error> | undefined)?.stack);
  }
}

const subscriber: EntitySubscriberInterface = {
  afterTransactionStart({ queryRunner }): void {
    const outer = levels.get(queryRunner);
    enter(queryRunner, outer && { callbacks: [], outer });
  },
  afterQuery({ queryRunner, query, rawResults }): void {
    // PostgreSQL rolls a failed transaction back on COMMIT, and TypeORM takes that for a commit.
    if (query === 'COMMIT' && (rawResults as { command?: string })?.command === 'ROLLBACK') {
      levels.delete(queryRunner);
    }
  },
  afterTransactionCommit({ queryRunner }): void {
    const level = levels.get(queryRunner);
    enter(queryRunner, level?.outer ?? level);
    if (!queryRunner.isTransactionActive) {
      level?.callbacks.forEach((callback) => void call(callback));
    } else if (level?.outer) {
      // A released savepoint hands its callbacks to the transaction around it.
      level.callbacks.forEach((callback) => level.outer!.callbacks.push(callback));
    }
  },
  afterTransactionRollback({ queryRunner }): void {
    enter(queryRunner, levels.get(queryRunner)?.outer);
  },
};

/** Calls back once the manager's transaction has committed, and never if it is rolled back. */
export function afterCommit(manager: EntityManager, callback: () => unknown): void {
  const runner = manager.queryRunner;
  if (!runner?.isTransactionActive) {
    throw new Error('This manager is not in a transaction.');
  }
  const { subscribers } = manager.connection;
  if (!subscribers.includes(subscriber)) {
    subscribers.push(subscriber);
  }
  const level = levels.get(runner) ?? { callbacks: [] };
  level.callbacks.push(callback);
  levels.set(runner, level);
}
