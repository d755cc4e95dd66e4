import { setTimeout } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { Revocations } from '../../auth/revocations.js';
import { AddressChecker } from '../../http/address/address-checker.js';
import { isText } from '../../http/text-rules.js';
import { A2aError } from '../../protocol/errors.js';
import type { A2aVersion, TaskPushNotificationConfig } from '../../protocol/operations.js';
import { Agents } from '../../skills/agents.js';
import type { Attachment } from '../../tasks/model/task-draft.js';
import type { TaskHead } from '../../tasks/model/task-head.js';
import { TaskAccess } from '../../tasks/store/task-access.js';
import { ConfigRegistrar } from '../configs/config-registrar.js';
import { checkConfig, ConfigRequest, INLINE_PATH, requirePush } from '../configs/config-request.js';
import { DestinationVault } from '../configs/destination.js';
import type { LiveConfig } from '../configs/push-config.entity.js';
import { PushConfigStore } from '../configs/push-config.store.js';
import { LEASE_TRUST_MS } from '../delivery/lease.js';
import { PushParticipant } from '../delivery/push.participant.js';

/** A config as it is read back: without its credentials, and with its token only for its maker. */
export type StoredPushConfig = TaskPushNotificationConfig & { id: string; taskId: string };

/** Sets, reads and deletes the webhooks of tasks, for every binding. With `agent`, of its tasks only. */
@Injectable()
export class PushService implements OnModuleInit {
  constructor(
    private readonly agents: Agents,
    private readonly access: TaskAccess,
    private readonly addresses: AddressChecker,
    private readonly registrar: ConfigRegistrar,
    private readonly participant: PushParticipant,
    private readonly revocations: Revocations,
    private readonly store: PushConfigStore,
    private readonly vault: DestinationVault,
  ) {}

  onModuleInit(): void {
    this.revocations.onRevoked(({ credentialId }) => this.store.deleteAllOf(credentialId));
  }

  /** Checks the config that came with a message. It is stored in that message's commit. */
  async prepare(
    caller: Caller,
    config: TaskPushNotificationConfig,
    version: A2aVersion,
    agent?: string,
  ): Promise<Attachment> {
    requirePush(this.agents.of({ agent: agent ?? null }));
    const origin = await checkConfig(this.addresses, config, INLINE_PATH);
    return new ConfigRequest(this.agents, caller, config, version, origin, INLINE_PATH);
  }

  /** Sets a config on a task, in place of any that has its id. */
  async create(
    caller: Caller,
    config: TaskPushNotificationConfig & { taskId: string },
    version: A2aVersion,
    agent?: string,
  ): Promise<StoredPushConfig> {
    const { id } = await this.taskOf(caller, config.taskId, 'both', agent);
    const origin = await checkConfig(this.addresses, config, '');
    const request = new ConfigRequest(this.agents, caller, config, version, origin, '');
    const registration = await this.participant.amend(id, (draft, tx) => {
      request.attachTo(draft);
      return this.registrar.register(tx, draft, request);
    });
    if (registration.wasLeased) await setTimeout(LEASE_TRUST_MS);
    return this.show(caller, registration.config);
  }

  /** Without an id, the task's newest config. */
  async get(
    caller: Caller,
    taskId: string,
    id?: string,
    agent?: string,
  ): Promise<StoredPushConfig> {
    const configs = await this.list(caller, taskId, agent);
    const config = configs.findLast((each) => id === undefined || each.id === id);
    if (config) return config;
    throw new A2aError('TASK_NOT_FOUND', 'The task has no such push config.', {
      metadata: { taskId },
    });
  }

  async list(caller: Caller, taskId: string, agent?: string): Promise<StoredPushConfig[]> {
    const { id } = await this.taskOf(caller, taskId, 'read', agent);
    return (await this.store.ofTask(id)).map((config) => this.show(caller, config));
  }

  /** Once it has answered, no replica starts another attempt. A missing config is no error. */
  async delete(caller: Caller, taskId: string, id: string, agent?: string): Promise<void> {
    await this.taskOf(caller, taskId, 'write', agent);
    if (isText(id) && (await this.store.delete(taskId, id))) await setTimeout(LEASE_TRUST_MS);
  }

  /** A task that the caller may use, of an agent that sends webhooks. */
  async taskOf(...wanted: Parameters<TaskAccess['find']>): Promise<TaskHead> {
    const task = await this.access.find(...wanted);
    requirePush(this.agents.of(task));
    return task;
  }

  private show(caller: Caller, config: LiveConfig): StoredPushConfig {
    const { id, taskId, origin, credentialId } = config;
    const { url = origin, token, authentication } = this.vault.open(config) ?? {};
    return {
      id,
      taskId,
      url,
      ...(token && credentialId === caller.credentialId && { token }),
      ...(authentication && { authentication: { scheme: authentication.scheme } }),
    };
  }
}
