import type { Readable } from 'node:stream';
import type { Caller } from '../../auth/caller.js';
import type { Message, Part } from '../../protocol/task.js';
import { textOf } from '../../skills/content.js';
import { filesOf } from '../../skills/file-parts.js';
import type { AccountView, EarlierTask, SkillRequest } from '../../skills/skill-request.js';
import type { TaskHead } from '../model/task-head.js';

/** Reads what a skill may know beside its message. */
export interface Lookups {
  account(request: SkillRequest): Promise<AccountView>;
  conversation(request: SkillRequest, options?: { memos?: boolean }): Promise<EarlierTask[]>;
  references(request: SkillRequest): Promise<EarlierTask[]>;
  openFile(request: SkillRequest, file: Part): Promise<Readable>;
}

/** What was asked, as `reply` and `admit` see it. */
export class MessageRequest implements SkillRequest {
  readonly id: string;
  readonly contextId: string;
  readonly caller: Caller;
  readonly agent?: string;
  readonly extensions: readonly string[];
  // Private to the language, so that a skill which logs its request does not print the engine.
  readonly #lookups: Lookups;

  constructor(
    { id, contextId, agent, origin }: Pick<TaskHead, 'id' | 'contextId' | 'agent' | 'origin'>,
    readonly message: Message,
    readonly input: unknown,
    lookups: Lookups,
  ) {
    this.#lookups = lookups;
    this.id = id;
    this.contextId = contextId;
    this.caller = origin.caller;
    this.agent = agent ?? undefined;
    this.extensions = origin.extensions;
  }

  get text(): string {
    return textOf(this.message.parts);
  }

  get files(): Part[] {
    return filesOf(this.message.parts);
  }

  openFile(file: Part): Promise<Readable> {
    return this.#lookups.openFile(this, file);
  }

  account(): Promise<AccountView> {
    return this.#lookups.account(this);
  }

  conversation(options?: { memos?: boolean }): Promise<EarlierTask[]> {
    return this.#lookups.conversation(this, options);
  }

  references(): Promise<EarlierTask[]> {
    return this.#lookups.references(this);
  }
}
