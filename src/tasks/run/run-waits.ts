import type { Clock } from '../../config/clock.js';
import { isUnavailable } from '../../database/database-errors.js';
import type { EventMatch } from '../../skills/task-context.js';
import { requireName, stableId } from '../model/call-keys.js';
import { DEADLINE } from '../model/journal-entry.js';
import { endStall } from '../model/stall-edits.js';
import type { TaskDraft, WaitRecord } from '../model/task-draft.js';
import type { TaskHead } from '../model/task-head.js';
import type { EventStore } from '../waits/event.store.js';
import { matchEvents } from '../waits/match-events.js';
import { requireOutsideStep } from './misuse.js';
import type { Finding } from './result-recorder.js';
import type { Call } from './run-journal.js';
import type { Run } from './run.js';
import { TakenEvents } from './taken-events.js';
import { closeQuestion, type Question, questionToPut, type WaitRules } from './wait-rules.js';

const RETRY_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What a wait is for, beside its deadline. */
interface WaitTerms extends Pick<WaitRecord, 'target'> {
  readonly events?: EventMatch[];
  readonly question?: Omit<Question, 'key'>;
  readonly rules?: WaitRules;
}

interface OpenWait extends WaitRecord {
  readonly call: Call;
  readonly question?: Question;
  readonly rules?: WaitRules;
  /** How many results the skill had been given when it opened the wait. */
  readonly epoch: number;
  /** A task is not suspended for a wait that its skill has begun but does not await yet. */
  readonly interest: { awaited: boolean };
}

/**
 * Decides a run's waits, and suspends the task once it has nothing else to do. Only the run
 * decides, and it journals what it decides, so an event and a timeout have one winner.
 *
 * No event is missed, with no lock: a wait is committed before the run looks for events, and an
 * event is committed before its waits are signalled, so at least one side sees the other.
 */
export class RunWaits {
  private open: OpenWait[] = [];
  /** The task's count of signals when the run last looked for events; unset when it must look. */
  private lookedAt?: number;
  /** How many events were taken at that look. */
  private takenThen = 0;
  private readonly taken: TakenEvents;
  private registered = Promise.resolve(true);
  private reviewing = false;
  private again = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly run: Run,
    private readonly store: Pick<EventStore, 'waitingFor'>,
    private readonly clock: Clock,
  ) {
    this.taken = new TakenEvents(run);
    run.onQuiet = (): void => this.review();
    run.onResume = (): void => {
      this.lookedAt = undefined;
      this.review();
    };
  }

  wait<T>(
    kind: WaitRecord['kind'],
    name: string,
    timeout: number | null,
    { events = [], question: asked, rules, target }: WaitTerms = {},
  ): Promise<T> {
    const { run } = this;
    requireName('The name of a wait', name);
    requireOutsideStep(run, `The wait "${name}"`);
    const epoch = run.replay.released;
    const interest = { awaited: false };
    const key = run.keys.peek(kind, name);
    const result = run.call<T>(kind, name, (call) => {
      const note = call.key + DEADLINE;
      const known = run.journal.notes.get(note) as number | null | undefined;
      const fresh = timeout === null ? null : this.clock.now() + timeout;
      const deadline = known === undefined ? fresh : known;
      const since = known === undefined ? this.clock.now() : run.journal.waitingSince?.get(note);
      const id = stableId(run.head.id, call.key);
      const wait: WaitRecord = { id, kind, name, events, target, since, deadline };
      if (known === undefined || run.journal.reopens(call.key)) {
        this.registered = run.write((draft) => {
          draft.journal.push({ key: note, kind: 'note', value: deadline, since });
          draft.openWait(wait);
          rules?.open?.(draft, wait);
        });
      }
      const question = asked && { ...asked, key: call.key };
      this.open.push(Object.assign(wait, { call, question, rules, epoch, interest }));
      this.lookedAt = undefined;
      this.review();
    });
    return this.taken.watch(key, result, () => {
      if (!interest.awaited) {
        interest.awaited = true;
        this.review();
      }
    });
  }

  /** Looks at the open waits again. Calls that arrive meanwhile lead to one more look. */
  review(): void {
    clearTimeout(this.timer);
    this.again = true;
    if (!this.reviewing && this.run.live && this.open.length > 0) {
      this.reviewing = true;
      setImmediate(() => void this.reviewUntilStill());
    }
  }

  private async reviewUntilStill(): Promise<void> {
    const { run } = this;
    try {
      while (this.again && run.live) {
        this.again = false;
        await this.decide();
      }
      this.rest();
    } catch (error) {
      if (isUnavailable(error)) {
        this.reviewIn(RETRY_MS);
      } else {
        run.exit({ reason: 'threw', error });
      }
    }
    this.reviewing = false;
  }

  private async decide(): Promise<void> {
    const { run } = this;
    const waits = newestFirst(this.open);
    const now = this.clock.now();
    const overdue = ({ deadline }: OpenWait): boolean => deadline !== null && deadline <= now;
    // With nothing to look for, a wait's opening, its question and the suspension share one commit.
    const mayBeOver = (wait: OpenWait): boolean =>
      wait.events.length > 0 || wait.rules !== undefined || overdue(wait);
    if (waits.some(mayBeOver) || run.head.control.question) {
      await this.registered;
    }
    const { id, origin, signals } = run.head;
    const taken = this.taken.list();
    const look = this.lookedAt !== signals || taken.length < this.takenThen || waits.some(overdue);
    const events = look ? await this.store.waitingFor(id, origin.caller.test, waits, taken) : [];
    for (const refresh of look ? new Set(waits.map(({ rules }) => rules?.refresh)) : []) {
      await refresh?.();
    }
    this.lookedAt = waits.length === this.open.length ? signals : undefined;

    const matches = matchEvents(waits, events);
    this.takenThen = taken.length + matches.size;
    const { question } = run.head.control;
    const answered = (wait: OpenWait): boolean =>
      (question?.key === wait.call.key && !!question.answer) || isOver(wait, run.head);
    const timeOf = (wait: OpenWait): number =>
      matches.get(wait)?.receivedAt.getTime() ??
      wait.rules?.overAt?.() ??
      (overdue(wait) ? (wait.deadline ?? now) : now);
    // In the order in which they happened, so that a race among waits has its true winner.
    const over = waits
      .filter((wait) => matches.has(wait) || overdue(wait) || answered(wait))
      .sort((a, b) => timeOf(a) - timeOf(b));
    if (!run.live) {
      return;
    }
    await Promise.all(
      over.map((wait) => {
        const event = matches.get(wait);
        if (event) {
          this.taken.add(wait.call.key, event.serial);
        }
        const finding = event && { value: event.event, took: event.serial };
        const close = (draft: TaskDraft): Finding => {
          draft.closedWaits.push(wait.id);
          const found = wait.rules
            ? { took: event?.serial, ...wait.rules.close(draft, wait, event?.event) }
            : (finding ?? (wait.kind === 'sleep' ? {} : closeQuestion(draft, wait.call.key)));
          return { ms: wait.since && draft.now - wait.since, target: wait.target, ...found };
        };
        // An answer is durable already. If nothing races with it, no replay can decide otherwise.
        const alone = wait.kind === 'question' && this.open.length === 1 && answered(wait);
        return alone
          ? run.recorder.recordCertain(wait.call, close, now)
          : run.recorder.record(wait.call, close);
      }),
    );
    const closed = new Set(over);
    this.open = this.open.filter((wait) => !closed.has(wait));
    this.putQuestion();
    for (const { rules } of this.open.filter((wait) => wait.rules)) {
      await (run.live && rules?.afterLook?.());
    }
  }

  private putQuestion(): void {
    const asking = newestFirst(this.open).flatMap((wait) => {
      const question = wait.question ?? wait.rules?.question?.();
      const raced = wait.question !== undefined && this.taken.isRaced(wait.call.key);
      return question ? { question, epoch: wait.epoch, raced } : [];
    });
    if (this.run.live && questionToPut(asking, this.run.head)) {
      this.registered = this.run.write((draft) => {
        const next = questionToPut(asking, draft.head);
        if (next && !draft.head.control.ending && !draft.head.control.question?.answer) {
          const { key, ...question } = next;
          draft.note({ question: { key } });
          draft.setStatus(question);
        }
      });
    }
  }

  private rest(): void {
    const { run, lookedAt } = this;
    if (!run.live || this.open.length === 0) {
      return;
    }
    const earliest = this.open.reduce((min, wait) => Math.min(min, wait.deadline ?? min), Infinity);
    const held = run.busy || this.open.some(({ rules }) => rules?.holdsRun?.(run.head));
    if (held || !run.replay.quiet || !this.open.some((wait) => wait.interest.awaited)) {
      return this.reviewIn(earliest - this.clock.now());
    }
    const suspend = (draft: TaskDraft): void => {
      const { signals, control } = draft.head;
      draft.survive();
      endStall(draft);
      const over = this.open.some((wait) => isOver(wait, draft.head));
      if (signals !== lookedAt || control.question?.answer || over) {
        draft.enqueue();
      } else {
        draft.suspend(Number.isFinite(earliest) ? earliest : null);
      }
    };
    run.exit({ reason: 'waiting', suspend });
  }

  private reviewIn(milliseconds: number): void {
    clearTimeout(this.timer);
    if (milliseconds < LONGEST_TIMER_MS) {
      this.timer = setTimeout(() => this.review(), Math.max(milliseconds, 1)).unref();
    }
  }
}

/**
 * A wait that has lost a `Promise.race` stays open, since the skill may await it again.
 * So of two waits for the same thing, the one that the skill opened at a later point is served first.
 */
function newestFirst(waits: readonly OpenWait[]): OpenWait[] {
  return waits.toSorted((a, b) => b.epoch - a.epoch);
}

function isOver(wait: OpenWait, head: TaskHead): boolean {
  return wait.rules?.isOver?.(head, wait) === true;
}
