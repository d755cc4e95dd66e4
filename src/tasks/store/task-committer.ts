import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Clock } from '../../config/clock.js';
import { EngineSettings } from '../../config/settings.js';
import { Batcher } from '../../database/batcher.js';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import { taskNotFound } from '../../protocol/errors.js';
import type { CommitParticipant } from '../model/commit-participant.js';
import { onlyAppends } from '../model/journal-place.js';
import { TaskDraft } from '../model/task-draft.js';
import { HEAD_COLUMNS, type TaskHead } from '../model/task-head.js';
import { Replicas } from '../replicas/replicas.js';
import type { CommitPart } from './commit-input.js';
import { CommitStatement } from './commit-statement.js';
import { encodeChange, type EncodedChange } from './encode-change.js';
import { TaskFeed } from './task-feed.js';

/** A change this large is committed alone, so that small ones do not wait for it. */
const LARGE = 512 * 1024;

const LOCK: Statement = {
  name: 'tasks.lock',
  text: `SELECT ${HEAD_COLUMNS} FROM errand.tasks t WHERE t.id = $1 FOR NO KEY UPDATE`,
};

/** Locks are taken in order, so that two such statements cannot deadlock. */
const LOCK_ALL: Statement = {
  name: 'tasks.lock-all',
  text: `
    SELECT ${HEAD_COLUMNS} FROM errand.tasks t
    WHERE t.id = ANY($1) AND (t.phase <> 'done') IS TRUE ORDER BY t.id FOR NO KEY UPDATE`,
};

const JOURNAL_HAS: Statement = {
  name: 'tasks.journal-has',
  text: 'SELECT FROM errand.task_journal WHERE task_id = $1 AND version = $2',
};

/** Thrown inside a commit when the id of its message has been used before. */
export class KeyTaken extends Error {}

interface Proposal {
  compose(): TaskDraft;
  outside: boolean;
  change?: EncodedChange;
}

/** How far behind this replica's commits are. Delays are in milliseconds. */
export interface CommitQueue {
  readonly delay: number;
  /** Whether more changes wait than one commit takes. */
  readonly overflowing: boolean;
  readonly transactionDelay: number;
}

/** Edits a task whose row is locked. `tx` is the transaction that holds the lock. */
export type Amendment<T> = (draft: TaskDraft, tx: Sql) => T | Promise<T>;

/** The one way in which tasks change: commit, together with all participants, and then tell. */
@Injectable()
export class TaskCommitter {
  private readonly participants: CommitParticipant[] = [];
  private readonly listeners: ((draft: TaskDraft) => void)[] = [];
  private readonly statement = new CommitStatement();
  private readonly group = new Batcher<Proposal, boolean>((proposals) => this.flush(proposals));
  // Paid tasks wait for their accounts' locks, which free ones must never do.
  private readonly paidGroup = new Batcher<Proposal, boolean>((proposals) => this.flush(proposals));
  private readonly transactions: LimitFunction;
  private transactionDelay = 0;

  constructor(
    private readonly database: Database,
    private readonly feed: TaskFeed,
    private readonly replicas: Replicas,
    private readonly clock: Clock,
    config: EngineSettings,
  ) {
    this.transactions = pLimit(Math.ceil(config.databasePoolSize / 2));
  }

  register(participant: CommitParticipant): void {
    this.participants.push(participant);
  }

  /** Hears of each change that this replica has committed. It must be quick, and must not throw. */
  onCommit(listener: (draft: TaskDraft) => void): void {
    this.listeners.push(listener);
  }

  /** For rows that need no statement of their own, which spares their commits a transaction. */
  include(part: CommitPart): void {
    this.statement.include(part);
  }

  get queue(): CommitQueue {
    const { delay, overflowing } = this.group;
    return { delay, overflowing, transactionDelay: this.transactionDelay };
  }

  draft(head: TaskHead): TaskDraft {
    return new TaskDraft(head, this.clock.now());
  }

  /**
   * Commits a draft with the next group. `compose` is called once, as late as possible. The result
   * is `false` when the row has moved on or is locked, or when its message's id is taken.
   * @param outside Whether it comes from anywhere but the task's own run or first message.
   */
  commit({ control }: TaskHead, compose: () => TaskDraft, outside = false): Promise<boolean> {
    return (control.funds ? this.paidGroup : this.group).add({ compose, outside });
  }

  /** A transaction that may wait for a lock. So few run at once that groups always get a connection. */
  transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    const since = performance.now();
    return this.transactions(() => {
      this.transactionDelay = this.transactions.pendingCount > 0 ? performance.now() - since : 0;
      return this.database.transaction(work);
    });
  }

  /** Changes a task from outside its run, under its row lock. A finished task is only locked. */
  async amend<T>(taskId: string, amendment: Amendment<T>): Promise<T> {
    const { result, tell } = await this.transaction((tx) => this.amendIn(tx, taskId, amendment));
    tell();
    return result;
  }

  /** {@link amend} for several tasks in one commit. It passes over those that are done or gone. */
  async amendAll<T>(taskIds: readonly string[], amendment: Amendment<T>): Promise<T[]> {
    const results: T[] = [];
    const landed = await this.transaction(async (tx) => {
      const changes: EncodedChange[] = [];
      for (const head of await tx.query<TaskHead>(LOCK_ALL, [taskIds])) {
        const draft = this.draft(head);
        results.push(await amendment(draft, tx));
        if (draft.changed) changes.push(encodeChange(draft, true));
      }
      return changes.length > 0 ? this.write(tx, changes) : [];
    });
    this.tell(landed);
    return results;
  }

  /** {@link amend} in the caller's transaction. Call `tell` once that has committed. */
  async amendIn<T>(
    tx: Sql,
    taskId: string,
    amendment: Amendment<T>,
  ): Promise<{ result: T; tell: () => void }> {
    const head = await this.lock(tx, taskId);
    if (!head) {
      throw taskNotFound(taskId);
    }
    const draft = this.draft(head);
    const result = await amendment(draft, tx);
    const writable = head.phase !== 'done' && draft.changed;
    return { result, tell: writable ? await this.writeIn(tx, draft, true) : (): void => {} };
  }

  async lock(tx: Sql, taskId: string): Promise<TaskHead | undefined> {
    const [head] = await tx.query<TaskHead>(LOCK, [taskId]);
    return head;
  }

  /**
   * Writes a new task, or a draft of a row that `tx` has locked. Call the result once `tx` has
   * committed. Throws {@link KeyTaken} when its message's id is.
   */
  async writeIn(tx: Sql, draft: TaskDraft, outside: boolean): Promise<() => void> {
    const landed = await this.write(tx, [encodeChange(draft, outside)]);
    if (landed.length === 0) {
      throw new KeyTaken();
    }
    return () => this.tell(landed);
  }

  /** Whether a run's draft has landed, which the locked `row` shows unless it was left as it is. */
  async hasLanded(tx: Sql, draft: TaskDraft, row: TaskHead): Promise<boolean> {
    const { id, attempt, writes } = draft.head;
    return (
      row.attempt === attempt &&
      (onlyAppends(draft)
        ? (await tx.query(JOURNAL_HAS, [id, draft.before.freeVersion])).length > 0
        : row.writes === writes)
    );
  }

  /** Tells of a draft that turns out to have committed although its answer was lost. */
  tellLate(draft: TaskDraft): void {
    this.tell([encodeChange(draft, false)]);
  }

  private async flush(proposals: Proposal[]): Promise<(boolean | Promise<boolean>)[]> {
    const changes = proposals.map(
      (proposal) => (proposal.change ??= encodeChange(proposal.compose(), proposal.outside)),
    );
    // A statement takes one change to a task. Any other, such as an answer beside the run's own
    // change, follows it and is judged by the row as it is then.
    const grouped = new Map<string, EncodedChange>();
    for (const change of changes) {
      const { id } = change.draft.head;
      if (!goesAlone(change) && !grouped.has(id)) grouped.set(id, change);
    }
    const landed = new Set(grouped.size > 0 ? await this.commitNow([...grouped.values()]) : []);
    return changes.map((change) =>
      grouped.get(change.draft.head.id) === change
        ? landed.has(change)
        : this.commitNow([change]).then(({ length }) => length > 0),
    );
  }

  private async commitNow(changes: EncodedChange[]): Promise<EncodedChange[]> {
    const landed =
      this.concerned(changes).length > 0
        ? await this.database.transaction((tx) => this.write(tx, changes))
        : await this.statement.write(this.database, changes, this.replicas.id);
    this.tell(landed);
    return landed;
  }

  private async write(tx: Sql, changes: EncodedChange[]): Promise<EncodedChange[]> {
    const landed = await this.statement.write(tx, changes, this.replicas.id);
    for (const [participant, drafts] of this.concerned(landed)) {
      await participant.join(tx, drafts);
    }
    return landed;
  }

  private tell(landed: EncodedChange[]): void {
    for (const { draft, segments } of landed) {
      if (!onlyAppends(draft)) this.feed.publish(draft.head, segments);
      for (const listener of this.listeners) listener(draft);
    }
    for (const [participant, drafts] of this.concerned(landed)) {
      participant.committed?.(drafts);
    }
  }

  private concerned(changes: EncodedChange[]): [CommitParticipant, TaskDraft[]][] {
    return this.participants
      .filter((participant) => changes.some(({ draft }) => participant.concerns(draft)))
      .map((participant) => [
        participant,
        changes.map(({ draft }) => draft).filter((draft) => participant.concerns(draft)),
      ]);
  }
}

/** A new task's exclusive key may be taken, which would fail the whole group. */
function goesAlone({ draft, size }: EncodedChange): boolean {
  return size > LARGE || (draft.before.version === 0 && draft.head.exclusiveKey !== null);
}
