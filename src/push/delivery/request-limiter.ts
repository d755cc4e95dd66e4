import { Injectable } from '@nestjs/common';

const ASSUMED_TURN_MS = 1000;

interface Slots {
  running: number;
  readonly waiting: (() => void)[];
  lastTurnMs: number;
  bookedUntil: number;
}

/** A first-come semaphore with a bounded queue for each key. A key that is not in use costs nothing. */
export class KeyedSemaphore {
  private readonly byKey = new Map<string, Slots>();

  constructor(
    private readonly concurrency: number,
    private readonly queueLimit: number,
  ) {}

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const slots = this.byKey.get(key) ?? this.open(key);
    if (slots.running < this.concurrency) slots.running += 1;
    else await new Promise<void>((resolve) => slots.waiting.push(resolve));
    const started = performance.now();
    try {
      return await work();
    } finally {
      slots.lastTurnMs = performance.now() - started;
      const next = slots.waiting.shift();
      if (next) next();
      else if (--slots.running === 0) this.byKey.delete(key);
    }
  }

  /**
   * When the key's queue is full, the milliseconds after which to come back. Callers are spread
   * out at the key's own pace, so that a dead receiver's backlog does not keep returning.
   */
  retryAfter(key: string): number | undefined {
    const slots = this.byKey.get(key);
    if (!slots || slots.waiting.length < this.queueLimit) return undefined;
    const now = performance.now();
    const from = Math.max(slots.bookedUntil, now + slots.lastTurnMs);
    slots.bookedUntil = from + slots.lastTurnMs / this.concurrency;
    return Math.ceil(slots.bookedUntil - now);
  }

  private open(key: string): Slots {
    const slots: Slots = { running: 0, waiting: [], lastTurnMs: ASSUMED_TURN_MS, bookedUntil: 0 };
    this.byKey.set(key, slots);
    return slots;
  }
}

const MOST_IN_MEMORY = 20_000;
const CROWDED_PAUSE_MS = 30_000;

/** Whom a delivery is for. Several receivers can share a host, each with its own URL. */
export interface Receiver {
  readonly url: string;
  readonly origin: string;
}

/**
 * Bounds this replica's requests by URL, by host and overall. A delivery that waits for its own
 * URL holds no place in the wider limits, which is why a dead receiver delays no other.
 */
@Injectable()
export class RequestLimiter {
  private readonly byUrl = new KeyedSemaphore(64, 1000);
  private readonly byOrigin = new KeyedSemaphore(256, 2000);
  private readonly overall = new KeyedSemaphore(2048, Infinity);
  private present = 0;

  /** When there is no room to wait in memory, the milliseconds after which to come back. */
  retryAfter({ url, origin }: Receiver): number | undefined {
    const crowded = this.present >= MOST_IN_MEMORY ? CROWDED_PAUSE_MS : undefined;
    return this.byUrl.retryAfter(url) ?? this.byOrigin.retryAfter(origin) ?? crowded;
  }

  async run<Result>({ url, origin }: Receiver, work: () => Promise<Result>): Promise<Result> {
    this.present += 1;
    try {
      return await this.byUrl.run(url, () =>
        this.byOrigin.run(origin, () => this.overall.run('', work)),
      );
    } finally {
      this.present -= 1;
    }
  }
}
