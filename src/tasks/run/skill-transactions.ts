import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { EngineSettings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { FairSlots } from '../model/fair-slots.js';
import { Replicas } from '../replicas/replicas.js';

/** A transaction holds a connection and its task's turn to write, so it cannot go on for ever. */
export const LONGEST_TRANSACTION_MS = 60_000;

/** The server's limits lie this far beyond a step's timeout, so that the timeout is what ends it. */
const MARGIN_MS = 5000;

/** What a step asks of its transaction. */
export interface TransactionTerms {
  /** Asked when its turn comes. If not, no transaction begins. */
  wanted?(): boolean;
  readonly timeout?: number;
}

/** Lends connections to skills' transactions. They queue here, by account, and not at the pool. */
@Injectable()
export class SkillTransactions {
  private readonly slots: FairSlots;
  /** Each account's queue. An account that is served goes to the back. */
  private readonly queues = new Map<string, (() => void)[]>();

  constructor(
    private readonly database: Database,
    private readonly replicas: Replicas,
    config: EngineSettings,
  ) {
    this.slots = new FairSlots(database.embedded ? 1 : Math.ceil(config.databasePoolSize * 0.7));
  }

  async run<T>(
    accountId: string,
    work: (manager: EntityManager) => Promise<T>,
    terms: TransactionTerms,
  ): Promise<T | undefined> {
    await new Promise<void>((resolve) => {
      const queue = this.queues.get(accountId) ?? [];
      queue.push(resolve);
      this.queues.set(accountId, queue);
      this.serve();
    });
    try {
      const name = this.replicas.transactionName;
      const long = terms.timeout ? { timeLimit: terms.timeout + MARGIN_MS, name } : undefined;
      return terms.wanted?.() === false
        ? undefined
        : await this.database.ormTransaction(work, long);
    } finally {
      this.slots.release(accountId);
      this.serve();
    }
  }

  private serve(): void {
    for (const [accountId, queue] of this.queues) {
      if (this.slots.tryTake(accountId)) {
        queue.shift()!();
        this.queues.delete(accountId);
        if (queue.length > 0) {
          this.queues.set(accountId, queue);
        }
      }
    }
  }
}
