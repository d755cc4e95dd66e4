import type { INestApplication } from '@nestjs/common';
import { type UnaryRequest, V1 } from '../a2a/calls/dialect.js';
import type { Call } from '../a2a/calls/negotiator.js';
import { A2aService } from '../a2a/service/a2a.service.js';
import type { Caller } from '../auth/caller.js';
import { BearerTokens } from '../auth/sign-in/bearer-tokens.js';
import { Clock } from '../config/clock.js';
import { type Duration, toMilliseconds } from '../config/duration.js';
import { ERRAND_CONFIG, type ErrandConfig } from '../config/errand-config.js';
import type { SendMessageResponse } from '../protocol/operations.js';
import type { Message, Part, Task } from '../protocol/task.js';
import { jsonCopy, textOf } from '../skills/content.js';
import { parseExternalEvent } from '../skills/external-events.js';
import { SkillRegistry } from '../skills/skill-registry.js';
import { stallViewOf } from '../tasks/api/task-entry.dto.js';
import type { ExportedJournal } from '../tasks/control/journal-export.js';
import { TaskJournals } from '../tasks/control/task-journals.js';
import { TaskSummaries, type TaskSummary } from '../tasks/store/task-summaries.js';
import { TaskTable } from '../tasks/store/task-table.js';
import { type NewEvent, TaskEvents } from '../tasks/waits/task-events.js';
import { decideApproval } from './decide-approval.js';
import { type TestMessage, toMessage } from './outgoing-message.js';
import { replayJournal } from './replay-journal.js';
import type { RestWatch } from './rest-watch.js';
import { downloadFile, uploadFile } from './test-files.js';
import type { TestObserver } from './test-observer.js';
import { idOf, type TaskRef, type TestTask, toTestTask } from './test-task.js';

/** A direct reply, with its text parts joined. */
export type TestReply = Message & { text: string };

/** An event for the test's own account. */
export type TestEvent = Omit<NewEvent, 'accountId' | 'test'>;

/**
 * A running agent. Its methods resolve once the task has finished, or is waiting, asking or
 * stalled.
 */
export class TestAgent {
  constructor(
    /** The Nest application, for getting at your own providers. */
    readonly app: INestApplication,
    /** The server's address, for calling routes. */
    readonly url: string,
    /** The API key that the methods call with. At first it is an unrestricted operator's. */
    readonly key: string,
    private readonly stop: () => Promise<void>,
    private readonly observer: TestObserver,
    private readonly rest: RestWatch,
  ) {}

  /** The same agent, called with another API key. */
  as(key: string): TestAgent {
    return new TestAgent(this.app, this.url, key, this.stop, this.observer, this.rest);
  }

  /** Who the key belongs to, as a skill sees it in `task.caller`. */
  caller(): Promise<Caller> {
    return this.app.get(BearerTokens).authenticate(this.key, () => undefined);
  }

  /**
   * Starts a task. A message that is refused rejects with the refusal, or with whatever `admit` or
   * `reply` threw.
   */
  async send(message: TestMessage | string): Promise<TestTask> {
    return this.get(await this.start(message));
  }

  /** Starts a task and does not wait for it, for a test that acts while a step is running. */
  async start(message: TestMessage | string): Promise<TestTask> {
    const response = await this.deliver(message);
    if ('message' in response) {
      throw new Error('The skill gave a direct reply and made no task. Test that with reply().');
    }
    return toTestTask(response.task, this.observer.errorsOf(response.task.id));
  }

  /** Sends a message that the skill answers directly, with no task. */
  async reply(message: TestMessage | string): Promise<TestReply> {
    const response = await this.deliver(message);
    if ('task' in response) {
      throw new Error('The skill made a task and gave no direct reply. Test that with send().');
    }
    return { ...response.message, text: textOf(response.message.parts) };
  }

  /** Answers the question that a task has asked. */
  async answer(task: TaskRef, message: TestMessage | string): Promise<TestTask> {
    await this.deliver(message, idOf(task));
    return this.get(task);
  }

  /** Approves what a task waits for, as an approver would. Without a `name`, its oldest request. */
  approve(task: TaskRef, name?: string): Promise<TestTask> {
    return this.decide(task, { approved: true, name });
  }

  /** Denies what a task waits for. */
  deny(task: TaskRef, name?: string): Promise<TestTask> {
    return this.decide(task, { approved: false, name });
  }

  /** Cancels a task. */
  async cancel(task: TaskRef): Promise<TestTask> {
    await this.run('CancelTask', { id: idOf(task) });
    return this.get(task);
  }

  /** The task as it is now. */
  async get(task: TaskRef): Promise<TestTask> {
    const id = idOf(task);
    // An unknown id is refused as it is for a caller.
    await this.run('GetTask', { id });
    await this.untilAtRest([id]);
    const found = await this.run<Task>('GetTask', { id });
    const stall = found.metadata?.stalled ? stallViewOf(await this.summary(id)) : undefined;
    return toTestTask(found, this.observer.errorsOf(id), stall);
  }

  /** Tries a stalled task now, as an operator can. */
  async retry(task: TaskRef): Promise<TestTask> {
    const { id, state, stall } = await this.get(task);
    if (stall) {
      await this.app.get(TaskTable).retry([id], this.app.get(Clock).now());
    } else if (typeof task === 'string' || !(task as TestTask).stall) {
      // One that was stalled when the test last saw it may have had its next try since.
      throw new Error(
        `Task ${id} is not stalled, so there is nothing to retry. It is in ${state}.`,
      );
    }
    return this.get(id);
  }

  /** A task's journal, as `errand tasks journal` prints it. */
  async journal(task: TaskRef): Promise<ExportedJournal> {
    const { id } = await this.get(task);
    const exported = await this.app.get(TaskJournals).export(await this.summary(id));
    return jsonCopy(exported);
  }

  /** Replays an exported journal, with no step's work run. Rejects if the skill no longer fits it. */
  replay(journal: ExportedJournal): Promise<void> {
    return replayJournal(this.app, journal);
  }

  /** Uploads a file, and gives the part to put in a message. */
  upload(name: string, content: string | Uint8Array): Promise<Part> {
    return uploadFile(this.url, this.key, name, content);
  }

  /** The bytes of a file part, such as one of an artifact. A link that has expired rejects. */
  download(file: Part | undefined): Promise<Buffer> {
    const { publicUrl } = this.app.get<ErrandConfig>(ERRAND_CONFIG);
    return downloadFile({ url: this.url, publicUrl }, this.key, file);
  }

  /**
   * Delivers an event, and waits for the tasks that it wakes. The payload of an external type is
   * checked as `POST /v1/events` does.
   */
  async emit(event: TestEvent): Promise<void> {
    const { accountId, test } = await this.caller();
    const skills = this.app.get(SkillRegistry).all();
    const payload = skills.some(({ externalEvents }) => Object.hasOwn(externalEvents, event.type))
      ? await parseExternalEvent(skills, event.type, jsonCopy(event.payload))
      : event.payload;
    const waiting = await this.rest.waiting();
    await this.app.get(TaskEvents).emit({ ...event, payload, accountId, test });
    await this.untilAtRest(waiting.map(({ id }) => id));
  }

  /**
   * Moves the agent's time forward, one deadline after another. A stalled task is tried at its next
   * time, and again at the end. `Date.now()` stays as it is.
   */
  async advance(duration: Duration): Promise<void> {
    const clock = this.app.get(Clock);
    const tried = new Set<string>();
    let left = toMilliseconds(duration);
    do {
      const waiting = await this.rest.waiting();
      const next = waiting.find(({ id, stalled }) => !stalled || !tried.has(id));
      const untilNext = Math.max((next?.dueAt?.getTime() ?? Infinity) - clock.now(), 0);
      clock.advance(Math.min(untilNext, left));
      left -= untilNext;
      if (next?.stalled) {
        tried.add(next.id);
      }
      await this.untilAtRest(waiting.map(({ id }) => id));
    } while (left >= 0);
  }

  /** Stops the agent and removes its database. Rejects if an unsafe replay has gone unreported. */
  async close(): Promise<void> {
    await this.stop();
    this.observer.report();
  }

  private summary(id: string): Promise<TaskSummary> {
    return this.app.get(TaskSummaries).get(id);
  }

  private async decide(
    task: TaskRef,
    choice: { approved: boolean; name?: string },
  ): Promise<TestTask> {
    const shown = await this.run<Task>('GetTask', { id: idOf(task) });
    await decideApproval(this.app, (await this.caller()).accountId, shown, choice);
    return this.get(task);
  }

  private async untilAtRest(taskIds: string[]): Promise<void> {
    await this.rest.untilAtRest(taskIds);
    this.observer.report(taskIds);
  }

  private async deliver(
    given: TestMessage | string,
    taskId?: string,
  ): Promise<SendMessageResponse> {
    const message = toMessage(given, taskId);
    const agent = typeof given === 'string' ? undefined : given.agent;
    const params = { message, configuration: { returnImmediately: true } };
    return this.run('SendMessage', params, { agent, extensions: message.extensions });
  }

  private async run<Result>(
    operation: UnaryRequest['operation'],
    params: UnaryRequest['params'],
    { agent, extensions = [] }: Partial<Call> = {},
  ): Promise<Result> {
    const call: Call = { caller: await this.caller(), agent, version: '1.0', extensions };
    return (await this.app.get(A2aService).run(call, V1, { operation, params })) as Result;
  }
}
