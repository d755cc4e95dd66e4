import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock } from '../config/clock.js';
import { Batcher } from '../database/batcher.js';
import { isUnavailable } from '../database/database-errors.js';
import { Notifications } from '../database/notifications.js';
import { InvalidToken } from '../http/challenge.js';
import { describeError } from '../http/describe-error.js';
import type { A2aError } from '../protocol/errors.js';
import { CREDENTIAL_CHANNEL, CredentialStore, type CredentialState } from './credential.store.js';

const REFRESH_MS = 500;
/** An older state is never acted on. This is what bounds a revocation, not the notification. */
const MAX_AGE_MS = 1500;
const KEEP_FRESH_MS = 3000;
const MAX_CREDENTIALS = 50_000;

/** Why a credential no longer works. */
export type Ending = 'revoked' | 'rotated' | 'expired';

const CAUSES: Record<Ending | 'unknown', string> = {
  unknown: 'The bearer token is not valid.',
  revoked: 'The bearer token has been revoked.',
  rotated: 'The bearer token has been replaced by a rotation.',
  expired: 'The bearer token has expired.',
};

/** The 401 for a token that does not work. */
export function invalidToken(cause: Ending | 'unknown'): A2aError {
  return new InvalidToken(CAUSES[cause]);
}

interface Entry {
  readonly state: CredentialState;
  readonly readAt: number;
}

/**
 * This replica's view of which credentials still work. One background statement refreshes all that
 * are in use; when none is, nothing runs.
 */
@Injectable()
export class CredentialStates implements OnModuleInit, OnModuleDestroy {
  private readonly logger = new Logger(CredentialStates.name);
  private readonly entries = new LRUCache<string, Entry>({ max: MAX_CREDENTIALS });
  private readonly usedAt = new Map<string, number>();
  private readonly listeners: Array<(state: CredentialState) => void> = [];
  private readonly reads = new Batcher<string, CredentialState>((ids) => this.read(ids));
  private timer?: NodeJS.Timeout;
  private stopped = false;

  constructor(
    private readonly store: CredentialStore,
    private readonly notifications: Notifications,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.notifications.listen(
      CREDENTIAL_CHANNEL,
      (id) => void this.refresh(this.entries.has(id) ? [id] : []),
      () => void this.refresh([...this.usedAt.keys()]),
    );
  }

  onModuleDestroy(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  /** A state that is recent enough to act on. It takes a query only after a pause in use. */
  async get(id: string): Promise<CredentialState> {
    this.keepFresh(id);
    const entry = this.entries.get(id);
    if (entry && performance.now() - entry.readAt < MAX_AGE_MS) return entry.state;
    return this.reads.add(id);
  }

  /** Makes a change that this replica has just committed hold here at once. */
  reread(id: string): Promise<void> {
    return this.refresh([id]);
  }

  /** The last state that was seen, however old. */
  peek(id: string): CredentialState | undefined {
    return this.entries.peek(id)?.state;
  }

  /** Has the credential refreshed in the background for the next few seconds. */
  keepFresh(id: string): void {
    this.usedAt.set(id, performance.now());
    this.schedule();
  }

  /** With a generation, a rotation since then counts as an ending too. */
  endingOf(state: CredentialState, generation: number = state.generation): Ending | undefined {
    if (state.revoked) return 'revoked';
    if (state.generation > generation) return 'rotated';
    if (state.expiresAt !== null && state.expiresAt <= this.clock.now()) return 'expired';
    return undefined;
  }

  /** Takes in a committed state. A slow read cannot undo a revocation or rotation that passed it. */
  learn(state: CredentialState, readAt: number): CredentialState {
    const known = this.peek(state.id);
    const passed =
      known && !state.revoked && (known.revoked || known.generation > state.generation);
    const latest = passed ? known : state;
    this.entries.set(state.id, { state: latest, readAt });
    for (const listener of this.listeners) listener(latest);
    return latest;
  }

  onLearned(listener: (state: CredentialState) => void): void {
    this.listeners.push(listener);
  }

  private async read(ids: string[]): Promise<CredentialState[]> {
    const readAt = performance.now();
    return (await this.store.states(ids)).map((state) => this.learn(state, readAt));
  }

  private schedule(): void {
    if (this.timer || this.stopped) return;
    this.timer = setTimeout(() => void this.refreshUsed(), REFRESH_MS).unref();
  }

  private async refreshUsed(): Promise<void> {
    const idleSince = performance.now() - KEEP_FRESH_MS;
    for (const [id, usedAt] of this.usedAt) if (usedAt < idleSince) this.usedAt.delete(id);
    await this.refresh([...this.usedAt.keys()]);
    this.timer = undefined;
    if (this.usedAt.size > 0) this.schedule();
  }

  /** After a failure the states age, and `get` reports the trouble to its caller. */
  private async refresh(ids: string[]): Promise<void> {
    if (ids.length === 0 || this.stopped) return;
    await this.read(ids).catch((error: unknown) => {
      if (!this.stopped && !isUnavailable(error)) this.logger.error(describeError(error));
    });
  }
}
