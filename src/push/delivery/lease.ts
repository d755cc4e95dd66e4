import type { LogSegment } from '../../tasks/model/log-event.js';
import type { TaskHead } from '../../tasks/model/task-head.js';
import type { LiveConfig } from '../configs/push-config.entity.js';

/**
 * For this long after the database last showed that a lease is good, an attempt may start without
 * asking again. A delete waits as long, so no attempt starts once it has been answered.
 */
export const LEASE_TRUST_MS = 250;

/** What delivering needs to know of a task. */
export type TaskRef = Pick<
  TaskHead,
  'id' | 'contextId' | 'owner' | 'agent' | 'skill' | 'skillVersion' | 'origin'
>;

/** A delivery outlives its call, and the head's own caller would keep the request and response alive. */
export function toTaskRef(head: TaskHead): TaskRef {
  const { id, contextId, owner, agent, skill, skillVersion } = head;
  const origin = { ...head.origin, caller: { ...head.origin.caller } };
  return { id, contextId, owner, agent, skill, skillVersion, origin };
}

/** A config that has a lease. */
export interface LeasedConfig extends LiveConfig {
  lease: string;
}

/** This replica's sole right to deliver a config's pending notifications. */
export interface Lease {
  readonly config: LeasedConfig;
  readonly task: TaskRef;
  /** Whether the lease was taken just now. Otherwise this is news for the delivery that has it. */
  readonly taken: boolean;
  /** The `performance.now()` before which the config cannot have been deleted or taken away. */
  readonly confirmedAt: number;
  /** The commit's own events. None between `pendingSeqBefore` and these changes the state. */
  readonly fresh?: Omit<LogSegment, 'size'> & { readonly pendingSeqBefore: number };
}
