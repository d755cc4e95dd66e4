import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { Clock } from '../../config/clock.js';
import { isUnavailable } from '../../database/database-errors.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { describeError } from '../../http/describe-error.js';
import { type RateCount, type RateWindow, WINDOW_MS } from './rate-windows.js';

const SYNC_MS = 250;
const URGENT_SYNC_MS = 10;
/** The share of a limit that a replica may count before the others are told in a hurry. */
const URGENT_SHARE = 0.1;

// Adds hits to windows of one length, and gives the totals of all replicas. Windows that overlap are
// one window, which ends with the first. Rows are taken in key order, so replicas cannot deadlock.
const ADD: Statement = {
  name: 'rate_windows_add',
  text: `
    INSERT INTO errand.rate_windows AS shared (key, ends_at, hits)
    SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[]) ORDER BY 1
    ON CONFLICT (key) DO UPDATE SET
      ends_at = CASE
        WHEN excluded.ends_at - $4::bigint >= shared.ends_at THEN excluded.ends_at
        ELSE shared.ends_at END,
      hits = CASE
        WHEN excluded.ends_at - $4 >= shared.ends_at THEN excluded.hits
        WHEN shared.ends_at - $4 >= excluded.ends_at THEN shared.hits
        ELSE shared.hits + excluded.hits END
    RETURNING key, ends_at::float8 AS "endsAt", hits::float8 AS hits`,
};

const PRUNE: Statement = {
  name: 'rate_windows_prune',
  text: `
    DELETE FROM errand.rate_windows WHERE key IN (
      SELECT key FROM errand.rate_windows WHERE ends_at < $1 FOR UPDATE SKIP LOCKED)`,
};

interface Unsent {
  readonly window: RateWindow;
  hits: number;
}

/**
 * Tells other replicas what this one has counted and learns their counts, off the request
 * path. With no new calls there is no timer and no query.
 */
@Injectable()
export class RateSync implements OnModuleDestroy {
  private readonly logger = new Logger(RateSync.name);
  private unsent = new Map<string, Unsent>();
  private timer?: NodeJS.Timeout;
  private urgent = false;
  private running?: Promise<void>;
  private stopped = false;
  private prunedAt = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Notes one hit that has just been added to the window. */
  record(window: RateWindow, limit: number): void {
    let entry = this.unsent.get(window.key);
    if (entry?.window !== window) this.unsent.set(window.key, (entry = { window, hits: 0 }));
    entry.hits++;

    // A first hit is urgent too: other replicas may have used the limit up already.
    if (!this.urgent && (window.hits === 1 || entry.hits >= limit * URGENT_SHARE)) {
      this.urgent = true;
      clearTimeout(this.timer);
      this.timer = undefined;
    }
    this.schedule();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private schedule(): void {
    if (this.timer || this.running || this.stopped || this.unsent.size === 0) return;
    this.timer = setTimeout(() => this.start(), this.urgent ? URGENT_SYNC_MS : SYNC_MS).unref();
  }

  private start(): void {
    const sent = this.unsent;
    this.unsent = new Map();
    this.timer = undefined;
    this.urgent = false;
    this.running = this.exchange(sent)
      .catch((error: unknown) => {
        // Not sent again: it may have committed, and counting twice would refuse good calls.
        if (!isUnavailable(error)) this.logger.error(describeError(error));
      })
      .finally(() => {
        this.running = undefined;
        this.schedule();
      });
  }

  private async exchange(sent: Map<string, Unsent>): Promise<void> {
    const counts = [...sent.values()].map(({ window, hits }) => ({ ...window, hits }));
    for (const length of new Set(counts.map((count) => count.length))) {
      const alike = counts.filter((count) => count.length === length);
      const totals = await this.database.query<RateCount>(ADD, [
        alike.map((count) => count.key),
        alike.map((count) => count.endsAt),
        alike.map((count) => count.hits),
        length,
      ]);
      for (const total of totals) this.adopt(sent.get(total.key)!.window, total);
    }

    const now = this.clock.now();
    if (now - this.prunedAt > WINDOW_MS) {
      this.prunedAt = now;
      await this.database.query(PRUNE, [now - WINDOW_MS]);
    }
  }

  private adopt(window: RateWindow, total: RateCount): void {
    if (total.endsAt - window.length >= window.endsAt) return;
    const since = this.unsent.get(window.key);
    window.hits = Math.max(window.hits, total.hits + (since?.window === window ? since.hits : 0));
    window.endsAt = total.endsAt;
  }
}
