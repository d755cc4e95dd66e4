import { Refusal } from '../../protocol/errors.js';
import type { Metadata } from '../../protocol/task.js';
import type { RunEnd } from '../../skills/task-context.js';
import { CallKeys } from '../model/call-keys.js';
import type { JournalEntry } from '../model/journal-entry.js';
import { endStall } from '../model/stall-edits.js';
import type { Edit } from '../model/task-draft.js';
import type { TaskHead } from '../model/task-head.js';
import { CatchUp, type NewCall } from './catch-up.js';
import { MetadataView } from './metadata-view.js';
import { Replay } from './replay.js';
import { ResultPromise } from './result-promise.js';
import { ResultRecorder } from './result-recorder.js';
import { type Call, RunJournal } from './run-journal.js';
import {
  type Exit,
  INTERRUPTED,
  isActive,
  nextState,
  type RunEvent,
  type RunState,
} from './run-state.js';
import { StepFailures } from './step-failures.js';
import { type StepInFlight, StepsInFlight } from './steps-in-flight.js';
import type { TaskWriter } from './task-writer.js';

type RunWriter = Pick<TaskWriter, 'head' | 'write' | 'transact' | 'confirm'>;

/** What differs between one run and another, beside the journal. */
export interface RunRules {
  /** Whether an error may stall the task now. */
  mayStall(head: TaskHead): boolean;
  /** Whether to interrupt the run after every result, as the test harness does. */
  readonly forcesReplay: boolean;
}

/** One call of a skill's `run` or `settle`. It replays the journal, adds to it, and exits. */
export class Run {
  state: RunState;
  readonly journal: RunJournal;
  readonly keys: CallKeys;
  readonly replay: Replay;
  readonly metadata: MetadataView;
  readonly recorder: ResultRecorder;
  readonly failures = new StepFailures();
  /** The latest time that a failed step's service has asked not to be called before. */
  notBefore = 0;
  /** Called whenever the skill may have nothing left to do but wait, and once it has exited. */
  onQuiet?: () => void;
  onResume?: () => void;
  /** What the skill has given to `beforeEnd`. */
  endChecks?: ((end: RunEnd) => void)[];
  /** Whether it may go on from memory after it was suspended. */
  keepable = true;
  private readonly steps = new StepsInFlight();
  private readonly catchUp: CatchUp;
  private readonly heldOutput: Edit[] = [];
  private controller?: AbortController;
  private onExit?: (exit: Exit) => void;

  constructor(
    readonly part: 'run' | 'settle',
    entries: readonly JournalEntry[],
    metadata: Metadata,
    public writer: RunWriter,
    private readonly rules: RunRules,
  ) {
    this.journal = new RunJournal(part, entries);
    this.catchUp = new CatchUp(this.journal.unreached, writer.head.stall === 'strayed', () => {
      if (this.replay.awaited) this.exit({ reason: 'stalled', stall: this.catchUp.stall() });
    });
    this.state = { name: this.catchUp.done ? 'live' : 'replaying' };
    this.recorder = new ResultRecorder(this, (result) => {
      if (rules.forcesReplay) this.interrupt();
      this.replay.append(result);
    });
    this.keys = new CallKeys(part);
    this.metadata = new MetadataView(metadata, this.journal.results);
    this.replay = new Replay(this.journal.results, {
      releasing: (result) => this.metadata.see(result.metadata),
      quiet: () => (this.state.name === 'replaying' ? this.catchUp.expectCall() : this.onQuiet?.()),
    });
  }

  get head(): TaskHead {
    return this.writer.head;
  }

  get live(): boolean {
    return this.state.name === 'live';
  }

  get signal(): AbortSignal {
    return (this.controller ??= new AbortController()).signal;
  }

  get aborted(): boolean {
    return this.controller?.signal.aborted === true;
  }

  /** Whether any step is in flight. */
  get busy(): boolean {
    return this.steps.size > 0;
  }

  mayStall(): boolean {
    return this.rules.mayStall(this.head);
  }

  /** Runs the skill's method until the run exits. */
  play(method: () => unknown): Promise<Exit> {
    return new Promise((resolve) => {
      this.onExit = resolve;
      new Promise((settle) => settle(method())).then(
        (value) => this.exit(this.unlessStrayed({ reason: 'returned', value }, 'returned')),
        (error: unknown) => {
          const exit: Exit = { reason: 'threw', error };
          const refused = error instanceof Refusal && `refused with ${error.reason}`;
          this.exit(refused ? this.unlessStrayed(exit, refused) : exit);
        },
      );
    });
  }

  /** Goes on from `suspended`, as a replay that has caught up would, until the run exits again. */
  resume(writer: RunWriter): Promise<Exit> {
    return new Promise((resolve) => {
      this.onExit = resolve;
      this.writer = writer;
      this.journal.begun = true;
      this.move({ type: 'resume' });
      this.onResume?.();
    });
  }

  /** The skill's code is left waiting, so no `catch` of its can interfere. */
  exit(exit: Exit): void {
    this.move({ type: 'exit', exit });
  }

  /** Has the run exit as soon as the skill is at a step or a wait, or has returned. */
  interrupt(): void {
    this.move({ type: 'interrupt' });
    if (this.replay.awaited) {
      this.exit(INTERRUPTED);
    }
  }

  /** Tells the skill and its steps that their work is no longer wanted. */
  abort(): void {
    (this.controller ??= new AbortController()).abort();
    this.steps.forEach((step) => step.abort());
  }

  /** Gives up the steps in flight. They are aborted last, so that no early return counts as done. */
  close(): void {
    const unfinished = this.busy || !this.state.exit;
    this.move({ type: 'close' });
    if (unfinished) {
      this.abort();
      this.steps.forEach((step) => this.steps.remove(step));
    }
  }

  /** Resolves once no step is in flight. */
  drain(): Promise<void> {
    return this.steps.drain();
  }

  /** Gives a call its result: the journalled one, or else the one that `start` goes on to record. */
  call<T>(kind: Call['kind'], name: string, start: (call: Call) => void): Promise<T> {
    const key = this.keys.next(kind, name);
    const claim = this.replay.claim(key);
    if (isActive(this.state)) {
      this.failures.close();
      const fresh = this.replay.has(key) ? undefined : { call: { key, kind, name }, start };
      this.proceed(this.catchUp.reach(key, fresh));
    } else {
      this.exit(INTERRUPTED);
    }
    const promise: ResultPromise<T> = new ResultPromise((resolve, reject) => {
      void claim.then((result) =>
        result.error
          ? reject(this.failures.give(result, promise.handled()))
          : resolve(result.value as T),
      );
    });
    return promise;
  }

  /** Counts a step as in flight until `work` is over. */
  track(step: StepInFlight, work: () => Promise<void>): void {
    this.steps.add(step);
    const over = (): unknown => this.steps.remove(step) && this.onQuiet?.();
    work().then(over, (error: unknown) => {
      this.exit({ reason: 'threw', error });
      over();
    });
  }

  write(edit: Edit): Promise<boolean> {
    return this.state.name === 'closed' ? Promise.resolve(false) : this.writer.write(edit);
  }

  /**
   * Writes output of the skill's own code. It is held while the replay may yet stray, and while a
   * failed step may yet be tried again: what a `catch` says before it throws on is not sent.
   */
  output(edit: Edit): void {
    if (this.state.exit) {
      return this.exit(INTERRUPTED);
    }
    if (!this.catchUp.done || this.failures.open.length > 0) {
      this.heldOutput.push(edit);
    } else {
      void this.write(edit);
    }
  }

  /** Writes the output that was held, unless the replay never caught up. */
  sendHeldOutput(): void {
    if (this.heldOutput.length > 0 && this.catchUp.done) {
      this.heldOutput.splice(0).forEach((edit) => void this.write(edit));
    }
  }

  private move(event: RunEvent): void {
    const before = this.state;
    this.state = nextState(before, event);
    this.catchUp.stop();
    this.replay.stopped = !isActive(this.state);
    if (this.replay.stopped) {
      this.steps.forEach((step) => step.interrupt());
    }
    if (this.state.exit && !before.exit) {
      this.onExit?.(this.state.exit);
      this.onQuiet?.();
    }
  }

  private proceed(calls: NewCall[]): void {
    if (this.catchUp.done && !this.live) {
      this.move({ type: 'caught-up' });
    }
    this.sendHeldOutput();
    for (const { call, start } of calls) {
      if (this.head.stall && !this.journal.hasBegun(call.key)) {
        void this.write(endStall);
      }
      start(call);
    }
  }

  /** A skill that ends its task short of where an earlier run had got is not the one that began it. */
  private unlessStrayed(exit: Exit, instead: string): Exit {
    if (this.catchUp.done) {
      return exit;
    }
    return isActive(this.state)
      ? { reason: 'stalled', stall: this.catchUp.stall(instead) }
      : INTERRUPTED;
  }
}
