import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { Revocations } from '../../auth/revocations.js';
import { isUnavailable } from '../../database/database-errors.js';
import { describeError } from '../../http/describe-error.js';
import { PublicError } from '../../protocol/errors.js';
import { Agents } from '../../skills/agents.js';
import { AttemptReports } from './attempt-reports.js';
import { type Checkpoint, Checkpoints } from './checkpoints.js';
import type { Delivery } from './delivery.js';
import { LEASE_TRUST_MS } from './lease.js';
import type { AttemptRecord } from './push-attempt.entity.js';
import { RequestLimiter } from './request-limiter.js';
import { WebhookSender } from './webhook-sender.js';

const ERROR_PAUSE_MS = 1000;
const MOST_UNSAVED_ATTEMPTS = 16;

/** Gives up a lease although notifications are pending. */
type Pause = Pick<Checkpoint, 'retryAt' | 'unlessAfter'>;

function pauseFor(milliseconds: number): Pause {
  return { retryAt: new Date(Date.now() + milliseconds) };
}

const SHORTEST_JITTERED_MS = 30_000;
const JITTER = 0.2;

/**
 * The pause after this many failures of one notification, or `undefined` when it is given up.
 * Long pauses vary, so that a receiver which comes back is not hit by its whole backlog at once.
 */
export function retryDelay(schedule: readonly number[], failures: number): number | undefined {
  const delay = schedule[failures - 1];
  if (delay === undefined || delay < SHORTEST_JITTERED_MS) return delay;
  return Math.round(delay * (1 + JITTER * (2 * Math.random() - 1)));
}

/** Sends a config's pending notifications, one at a time. */
@Injectable()
export class DeliveryWorker {
  private readonly logger = new Logger(DeliveryWorker.name);
  private closed = false;

  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly limiter: RequestLimiter,
    private readonly agents: Agents,
    private readonly reports: AttemptReports,
    private readonly revocations: Revocations,
    private readonly sender: WebhookSender,
  ) {}

  /** Ends once the config is idle, left to a job, or someone else's. It never rejects. */
  async run(delivery: Delivery): Promise<void> {
    while (delivery.leased) {
      const pause = await this.sendWithinLimits(delivery).catch((error: unknown) => {
        this.logError(error, delivery);
        return pauseFor(ERROR_PAUSE_MS);
      });
      if (!pause && !delivery.pending) await delivery.linger();
      if (pause || !delivery.pending || delivery.attempts.length >= MOST_UNSAVED_ATTEMPTS) {
        await this.checkpoint(delivery, pause);
      }
    }
  }

  /** Cuts the requests in flight and starts no more, so that every delivery gives up its lease. */
  close(): Promise<void> {
    this.closed = true;
    return this.sender.close();
  }

  private async sendWithinLimits(delivery: Delivery): Promise<Pause | undefined> {
    const { origin } = delivery.config;
    const receiver = { origin, url: delivery.destination?.url ?? origin };
    const delay = this.limiter.retryAfter(receiver);
    if (delay !== undefined) return pauseFor(delay);
    return this.limiter.run(receiver, () => this.sendNext(delivery));
  }

  private async sendNext(delivery: Delivery): Promise<Pause | undefined> {
    if (this.closed) return pauseFor(0);
    const { config, task } = delivery;
    const { pendingSeq } = config;
    const notification = await delivery.backlog.next(config);
    if (!notification || !(await this.revocations.isActive(config.credentialId))) {
      config.deliveredSeq = pendingSeq;
      return undefined;
    }
    if (performance.now() - delivery.confirmedAt > LEASE_TRUST_MS) await this.checkpoint(delivery);
    if (!delivery.leased) return undefined;
    const record = await this.sender.attempt(delivery.destination, notification, task);
    return this.conclude(delivery, record);
  }

  private conclude(delivery: Delivery, record: AttemptRecord): Pause | undefined {
    const { config, task, backlog } = delivery;
    const { seq, error } = record;
    record.number = (config.failedSeq === seq ? config.failures : 0) + 1;
    delivery.attempts.push(record);
    // A request that the shutdown cut is not the receiver's failure.
    if (error && this.closed) return pauseFor(0);
    const { pushRetries } = this.agents.of(task).policy;
    const delay = error ? retryDelay(pushRetries, record.number) : undefined;
    this.reports.report(config, record, delay === undefined);
    if (delay === undefined) {
      config.deliveredSeq = seq;
      return undefined;
    }
    record.retryAt = new Date(Date.now() + delay);
    config.failedSeq = seq;
    config.failures = record.number;
    return { retryAt: record.retryAt, unlessAfter: backlog.newestOnly ? seq : undefined };
  }

  /** It waits out a database outage. After any other failure, recovery finds the lease left over. */
  private async checkpoint(delivery: Delivery, pause?: Pause): Promise<void> {
    const { config, attempts } = delivery;
    while (delivery.leased) {
      try {
        const askedAt = performance.now();
        const renewal = await this.checkpoints.save({ config, attempts, ...pause });
        delivery.attempts = [];
        delivery.leased = renewal !== undefined;
        return renewal && delivery.renew(renewal, askedAt);
      } catch (error) {
        this.logError(error, delivery);
        delivery.leased = isUnavailable(error) && !this.closed;
        if (delivery.leased) await sleep(ERROR_PAUSE_MS, undefined, { ref: false });
      }
    }
  }

  private logError(error: unknown, { task }: Delivery): void {
    const deleted = error instanceof PublicError && error.reason === 'TASK_NOT_FOUND';
    if (deleted || isUnavailable(error)) return;
    this.logger.error(describeError(error), { taskId: task.id });
  }
}
