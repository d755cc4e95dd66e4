import { detached } from './async-scope.js';
import type { Sql, Statement } from './sql.js';

/** Handles a batch and gives each item's result, in order. A promise among them holds no one up. */
export type Flush<Item, Result> = (items: Item[]) => Promise<(Result | Promise<Result>)[]>;

interface Waiter<Item, Result> {
  item: Item;
  since: number;
  resolve(result: Result | Promise<Result>): void;
  reject(error: unknown): void;
}

/**
 * Lets concurrent callers share one statement or commit. There is no timer: a batch is what
 * gathered while the last one was in flight. When a batch fails, each of its items is tried alone,
 * beside the next batch, so one bad item neither fails nor delays its neighbours.
 */
export class Batcher<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private busy = false;

  /** `flush` handles one batch of up to `maxItems`. */
  constructor(
    private readonly flush: Flush<Item, Result>,
    private readonly maxItems = 256,
  ) {}

  /** For how many milliseconds the oldest item has waited for its batch to begin. */
  get delay(): number {
    const [oldest] = this.waiting;
    return oldest ? performance.now() - oldest.since : 0;
  }

  /** Whether more items wait than the next batch can take. */
  get overflowing(): boolean {
    return this.waiting.length > this.maxItems;
  }

  /** Gives the item's result, once its batch is done. */
  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, since: performance.now(), resolve, reject });
      if (!this.busy) {
        this.busy = true;
        detached(() => setImmediate(this.next));
      }
    });
  }

  private readonly next = (): void => {
    void this.settle(this.waiting.splice(0, this.maxItems)).then(() => {
      this.busy = this.waiting.length > 0;
      if (this.busy) {
        // Those just answered get this turn of the event loop to join the next batch.
        setImmediate(this.next);
      }
    });
  };

  private async settle(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.flush(batch.map(({ item }) => item));
      batch.forEach((waiter, index) => waiter.resolve(results[index] as Result | Promise<Result>));
    } catch (error) {
      for (const waiter of batch) {
        if (batch.length === 1) {
          waiter.reject(error);
        } else {
          void this.settle([waiter]);
        }
      }
    }
  }
}

/**
 * Lets concurrent lookups of one row each share a statement. Its parameter is a JSON list of the
 * keys, each with its `position`, and each row that it finds repeats that `position`.
 */
export function batchedLookup<Key extends object, Row>(
  sql: Sql,
  statement: Statement,
  maxKeys?: number,
): Batcher<Key, Row | undefined> {
  return new Batcher(async (keys) => {
    const asked = keys.map((key, position) => ({ position, ...key }));
    const rows = await sql.query<Row & { position: number }>(statement, [JSON.stringify(asked)]);
    const found = new Array<Row | undefined>(keys.length);
    rows.forEach((row) => (found[row.position] = row));
    return found;
  }, maxKeys);
}
