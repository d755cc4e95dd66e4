import { Injectable } from '@nestjs/common';
import { AccountProfiles } from '../../accounts/account-profiles.js';
import { Clock } from '../../config/clock.js';
import { Approvals } from '../../credits/approvals.js';
import { Ledger } from '../../credits/ledger.js';
import type { Message } from '../../protocol/task.js';
import { jsonCopy } from '../../skills/content.js';
import type { AccountView } from '../../skills/skill-request.js';
import { MessageFiles } from '../files/message-files.js';
import { SkillFiles } from '../files/skill-files.js';
import type { JournalEntry } from '../model/journal-entry.js';
import type { TaskHead } from '../model/task-head.js';
import { EarlierTasks } from '../store/earlier-tasks.js';
import { CallCarrierSlot } from '../waits/call-carrier.js';
import { EventStore } from '../waits/event.store.js';
import { type Lookups, MessageRequest } from './message-request.js';
import { enclosingStep } from './misuse.js';
import { Outputs } from './outputs.js';
import type { Finding } from './result-recorder.js';
import { RunApprovals } from './run-approvals.js';
import { RunObserver } from './run-observer.js';
import { RunWaits } from './run-waits.js';
import type { Run } from './run.js';
import { RunningTask } from './running-task.js';
import { StepRunner } from './step-runner.js';

/** Makes what a skill's methods are given. */
@Injectable()
export class TaskContexts {
  private readonly plainLookups = this.lookups();

  constructor(
    private readonly steps: StepRunner,
    private readonly events: EventStore,
    private readonly profiles: AccountProfiles,
    private readonly ledger: Ledger,
    private readonly approvals: Approvals,
    private readonly carrier: CallCarrierSlot,
    private readonly earlier: EarlierTasks,
    private readonly files: SkillFiles,
    private readonly messageFiles: MessageFiles,
    private readonly observer: RunObserver,
    private readonly clock: Clock,
  ) {}

  forRequest(
    identity: Pick<TaskHead, 'id' | 'contextId' | 'agent' | 'origin'>,
    message: Message,
    input: unknown,
  ): MessageRequest {
    return new MessageRequest(identity, message, input, this.plainLookups);
  }

  forRun(run: Run, message: Message, input: unknown): RunningTask {
    const outputs = new Outputs(run, this.observer);
    const waits = run.part === 'run' ? new RunWaits(run, this.events, this.clock) : undefined;
    const approvals = new RunApprovals(run, this.approvals);
    return new RunningTask(
      run,
      message,
      input,
      this.lookups(run),
      this.steps,
      outputs,
      approvals,
      this.files,
      this.carrier,
      waits,
    );
  }

  /** The message as it was sent, with the inline files that were moved to the store. */
  asSent(taskId: string, message: Message): Message | Promise<Message> {
    return this.messageFiles.restore(taskId, message);
  }

  /** A journal with the tasks that it refers to filled in, so that a replay has nothing to wait for. */
  async withEarlierTasks(
    journal: readonly JournalEntry[],
    contextId: string,
  ): Promise<JournalEntry[]> {
    const entries: JournalEntry[] = [];
    for (const entry of journal) {
      const references = entry.kind === 'read' && entry.references;
      entries.push(
        references ? { ...entry, value: await this.earlier.recall(references, contextId) } : entry,
      );
    }
    return entries;
  }

  /** What a run's own code reads is journalled. A step's work is not replayed, so it reads afresh. */
  private lookups(run?: Run): Lookups {
    const take = async <T>(
      name: string,
      read: () => Promise<Finding & { value: T }>,
    ): Promise<T> =>
      run && !enclosingStep(run) ? this.steps.read(run, name, read) : (await read()).value;
    return {
      openFile: ({ caller, id }, file) =>
        this.files.open(caller, id, file, run && (enclosingStep(run) ?? run).signal),
      account: ({ caller }) => take('account', () => this.readAccount(caller.accountId)),
      conversation: ({ caller, contextId, id, agent }, options) => {
        const memosOf = options?.memos ? run?.head.skill : undefined;
        return take('conversation', () =>
          this.earlier.conversation(caller, contextId, id, agent, memosOf),
        );
      },
      references: ({ caller, message, agent }) =>
        take('references', () => this.earlier.references(caller, message.referenceTaskIds, agent)),
    };
  }

  private async readAccount(accountId: string): Promise<{ value: AccountView }> {
    const { id, name, plan, features, currency } = await this.profiles.get(accountId);
    const credits = await this.ledger.balance(accountId);
    return { value: jsonCopy({ id, name, plan, features, currency, credits }) };
  }
}
