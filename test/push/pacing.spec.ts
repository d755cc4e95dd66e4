import { z } from 'zod';
import { pushOptions } from '../../src/config/push.options.js';
import { KeyedSemaphore } from '../../src/push/delivery/request-limiter.js';
import { retryDelay } from '../../src/push/delivery/delivery-worker.js';

const HOUR = 3_600_000;

describe('the default retry schedule', () => {
  const { pushRetries } = z.object(pushOptions).parse({});

  it('starts with 2 s and 10 s, lasts about a day, and then ends', () => {
    expect([1, 2].map((failures) => retryDelay(pushRetries, failures))).toEqual([2000, 10_000]);
    expect(pushRetries.reduce((sum, delay) => sum + delay) / HOUR).toBeCloseTo(24, 0);
    expect(retryDelay(pushRetries, pushRetries.length + 1)).toBeUndefined();
  });

  it('varies long pauses by up to a fifth', () => {
    const delays = Array.from({ length: 100 }, () => retryDelay([HOUR], 1)!);
    expect(new Set(delays).size).toBeGreaterThan(1);
    expect(Math.min(...delays)).toBeGreaterThanOrEqual(0.8 * HOUR);
    expect(Math.max(...delays)).toBeLessThanOrEqual(1.2 * HOUR);
  });
});

describe('a keyed semaphore', () => {
  it('queues in order, defers what does not fit, and leaves other keys alone', async () => {
    const semaphore = new KeyedSemaphore(1, 2);
    const started: string[] = [];
    let release!: () => void;
    const gate = new Promise<void>((resolve) => (release = resolve));
    const runs = ['a', 'b', 'c'].map((name) =>
      semaphore.run('slow', async () => {
        started.push(name);
        await gate;
      }),
    );

    expect(await semaphore.run('other', () => Promise.resolve('ran'))).toBe('ran');
    expect(started).toEqual(['a']);
    expect(semaphore.retryAfter('other')).toBeUndefined();
    expect(semaphore.retryAfter('slow')).toBeGreaterThan(0);

    release();
    await Promise.all(runs);
    expect(started).toEqual(['a', 'b', 'c']);
    expect(semaphore.retryAfter('slow')).toBeUndefined();
  });
});
