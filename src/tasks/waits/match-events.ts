import type { TaskEvent } from '../../skills/task-context.js';
import type { WaitRecord } from '../model/task-draft.js';

/** An event that a wait could take. */
export interface StoredEvent {
  readonly serial: string;
  readonly receivedAt: Date;
  readonly event: TaskEvent;
}

/** Names what a wait is for. Neither half can hold U+0000. */
export function matchKey({ type, key }: { type: string; key: string }): string {
  return `${type}\0${key}`;
}

/** Gives each event, oldest first, to the first wait that is for it, free, and not over by then. */
export function matchEvents<Wait extends WaitRecord>(
  waits: readonly Wait[],
  events: readonly StoredEvent[],
): Map<Wait, StoredEvent> {
  const byKey = new Map<string, Set<Wait>>();
  for (const wait of waits) {
    for (const key of wait.events.map(matchKey)) {
      byKey.set(key, (byKey.get(key) ?? new Set<Wait>()).add(wait));
    }
  }
  const matches = new Map<Wait, StoredEvent>();
  for (const stored of events) {
    for (const wait of byKey.get(matchKey(stored.event)) ?? []) {
      if (stored.receivedAt.getTime() <= (wait.deadline ?? Infinity)) {
        matches.set(wait, stored);
        wait.events.forEach((match) => byKey.get(matchKey(match))?.delete(wait));
        break;
      }
    }
  }
  return matches;
}
