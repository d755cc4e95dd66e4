import { isTerminal, type Task } from '../../protocol/task.js';
import { toUpdate, type LogEvent } from '../model/log-event.js';
import type { StreamItem, TaskStream } from '../model/task-stream.js';
import type { LogFollower } from './log-follower.js';

/** A stream of one item. */
export function streamOf(item: StreamItem): TaskStream {
  const unread = [[item]];
  return { next: () => Promise.resolve(unread.pop()), close: () => void unread.pop() };
}

/** A task as of the follower's cursor, and then what the follower reads. */
export class EventStream implements TaskStream {
  private readonly taskId: string;
  private readonly contextId: string;
  private first?: StreamItem;

  /** @param questionsFrom A question with this event number or a later one ends the stream. */
  constructor(
    private readonly follower: LogFollower,
    { task, asking }: { task: Task; asking: boolean },
    private readonly questionsFrom: number,
  ) {
    const seq = follower.cursor;
    const final = isTerminal(task.status.state) || (asking && seq >= questionsFrom);
    this.taskId = task.id;
    this.contextId = task.contextId;
    this.first = { seq, response: { task }, final };
    if (final) {
      follower.close();
    }
  }

  async next(): Promise<StreamItem[] | undefined> {
    const { first } = this;
    this.first = undefined;
    if (first) {
      return [first];
    }
    const from = this.follower.cursor + 1;
    const events = await this.follower.next();
    return events && this.toItems(events, from);
  }

  close(): void {
    this.first = undefined;
    this.follower.close();
  }

  private toItems(events: LogEvent[], from: number): StreamItem[] {
    const items: StreamItem[] = [];
    for (const event of events) {
      const seq = from + items.length;
      const final =
        'status' in event &&
        (isTerminal(event.status.state) || (event.asks === true && seq >= this.questionsFrom));
      items.push({ seq, response: toUpdate(this.taskId, this.contextId, event), final });
      if (final) {
        this.follower.close();
        break;
      }
    }
    return items;
  }
}
