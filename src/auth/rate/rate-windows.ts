import { LRUCache } from 'lru-cache';
import type { Clock } from '../../config/clock.js';

export const WINDOW_MS = 60_000;

const MAX_WINDOWS = 50_000;

/** The calls counted for one key in a time that began with the first of them. */
export interface RateCount {
  readonly key: string;
  endsAt: number;
  hits: number;
}

export interface RateWindow extends RateCount {
  /** In milliseconds. */
  readonly length: number;
  /** Keeps a window that has refused a call from ending sooner. It is 0 until then. */
  blockedUntil: number;
}

/** Counters in bounded memory. Each operation takes constant time. */
export class RateWindows {
  private readonly windows = new LRUCache<string, RateWindow>({ max: MAX_WINDOWS });

  constructor(private readonly clock: Clock) {}

  /** The key's running window, or a new one. */
  current(key: string, length: number = WINDOW_MS): RateWindow {
    const now = this.clock.now();
    let window = this.windows.get(key);
    if (!window || endOf(window) <= now) {
      const whole = Math.ceil(length);
      window = { key, endsAt: now + whole, hits: 0, length: whole, blockedUntil: 0 };
      this.windows.set(key, window);
    }
    return window;
  }

  block(window: RateWindow, duration: number): void {
    window.blockedUntil ||= this.clock.now() + duration;
  }

  secondsLeft(window: RateWindow): number {
    return Math.max(1, Math.ceil((endOf(window) - this.clock.now()) / 1000));
  }
}

function endOf({ endsAt, blockedUntil }: RateWindow): number {
  return Math.max(endsAt, blockedUntil);
}
