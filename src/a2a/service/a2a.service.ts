import { Injectable } from '@nestjs/common';
import type { AgentPolicy } from '../../config/agent.options.js';
import { A2aError, invalidParams } from '../../protocol/errors.js';
import type { SendMessageResponse } from '../../protocol/operations.js';
import { requirePush } from '../../push/configs/config-request.js';
import { PushService } from '../../push/management/push.service.js';
import { Agents } from '../../skills/agents.js';
import { TasksService } from '../../tasks/api/tasks.service.js';
import type { Submission } from '../../tasks/model/submission.js';
import type { Attachment } from '../../tasks/model/task-draft.js';
import type { TaskStream } from '../../tasks/model/task-stream.js';
import type { Dialect, Operation, StreamingOperation, UnaryRequest } from '../calls/dialect.js';
import type { Call } from '../calls/negotiator.js';
import { CardService } from '../card/card.service.js';
import { decodeLastEventId } from '../requests/last-event-id.js';
import type { JsonObject } from '../requests/proto-json.js';
import { decodePushConfig, decodePushConfigKey } from '../requests/push-config.dto.js';
import { decodeSendMessage } from '../requests/send-message.dto.js';
import { decodeGetTask, decodeListTasks, decodeTaskId } from '../requests/task-query.dto.js';

const SWITCHED_OFF = {
  streaming: 'This agent does not stream. Send the message, then poll the task.',
  listTasks: 'This agent does not list tasks. Keep the ids that it gives you.',
};

/**
 * The operations of A2A, for every binding. Parameters are unchecked 1.0 ProtoJSON, so that no
 * binding can skip validation. Results may be shared between callers and must not be changed.
 */
@Injectable()
export class A2aService {
  constructor(
    private readonly agents: Agents,
    private readonly tasks: TasksService,
    private readonly push: PushService,
    private readonly cards: CardService,
  ) {}

  /** Runs an operation that has one answer, and gives that in the dialect's shapes. */
  async run(call: Call, dialect: Dialect, request: UnaryRequest): Promise<object | null> {
    const { caller, agent } = call;
    const { operation, params } = request;
    switch (operation) {
      case 'SendMessage':
        return dialect.response(await this.sendMessage(call, request), false);
      case 'GetTask':
        return dialect.task(await this.tasks.get(caller, decodeGetTask(params), agent));
      case 'ListTasks': {
        this.require(call, 'listTasks');
        const page = await this.tasks.list(caller, decodeListTasks(params), agent);
        return { ...page, tasks: page.tasks.map(dialect.task) };
      }
      case 'CancelTask':
        return dialect.task(await this.tasks.cancel(caller, decodeTaskId(params), agent));
      case 'GetExtendedAgentCard':
        return dialect.card(await this.cards.extendedCard(this.agents.select(agent), caller));
      default:
        return this.runOnPushConfigs(call, dialect, operation, params);
    }
  }

  /** Opens the stream of an operation that answers with one. */
  async stream(
    call: Call,
    operation: StreamingOperation,
    params: JsonObject,
    lastEventId?: string,
  ): Promise<TaskStream> {
    this.require(call, 'streaming');
    if (operation === 'SendStreamingMessage') {
      return this.tasks.stream(await this.toSubmission(call, params));
    }
    return this.tasks.subscribe(call.caller, decodeTaskId(params), {
      agent: call.agent,
      after: decodeLastEventId(lastEventId),
      untilInterrupted: call.version === '0.3',
    });
  }

  private async sendMessage(
    call: Call,
    { params, until }: UnaryRequest,
  ): Promise<SendMessageResponse> {
    const submission = await this.toSubmission(call, params);
    const { blockingByDefault, sendWait } = this.policyOf(call);
    const atOnce =
      submission.configuration?.returnImmediately ?? (call.version === '0.3' && !blockingByDefault);
    return this.tasks.send(submission, { ms: atOnce ? 0 : sendWait, until });
  }

  private async runOnPushConfigs(
    { caller, agent, version }: Call,
    dialect: Dialect,
    operation: Extract<Operation, `${string}PushNotification${string}`>,
    params: JsonObject,
  ): Promise<object | null> {
    requirePush(this.agents.select(agent));
    const { taskId, id } = decodePushConfigKey(params);
    switch (operation) {
      case 'CreateTaskPushNotificationConfig': {
        const config = { ...decodePushConfig(params), taskId };
        return dialect.pushConfig(await this.push.create(caller, config, version, agent));
      }
      case 'GetTaskPushNotificationConfig': {
        const wanted = version === '0.3' ? id : requiredId(id);
        return dialect.pushConfig(await this.push.get(caller, taskId, wanted, agent));
      }
      case 'ListTaskPushNotificationConfigs':
        return dialect.pushConfigs(await this.push.list(caller, taskId, agent));
      case 'DeleteTaskPushNotificationConfig':
        await this.push.delete(caller, taskId, requiredId(id), agent);
        return dialect.deleted;
    }
  }

  private async toSubmission(call: Call, params: JsonObject): Promise<Submission> {
    const { caller, agent, version, extensions } = call;
    const request = decodeSendMessage(params);
    const submission: Submission = { caller, agent, version, extensions, ...request };
    const webhook = submission.configuration?.taskPushNotificationConfig;
    if (webhook) {
      // From here on its token and credentials travel only sealed, in the attachment.
      delete submission.configuration?.taskPushNotificationConfig;
      submission.attachment = await this.push
        .prepare(caller, webhook, version, agent)
        .catch(refusing);
    }
    return submission;
  }

  private policyOf({ agent }: Call): AgentPolicy {
    return this.agents.select(agent).policy;
  }

  private require(call: Call, capability: keyof typeof SWITCHED_OFF): void {
    if (this.policyOf(call).capabilities[capability]) return;
    throw new A2aError('UNSUPPORTED_OPERATION', SWITCHED_OFF[capability]);
  }
}

/** Leaves a refusal to the engine, which first looks whether it has accepted the message before. */
function refusing(error: unknown): Attachment {
  return {
    attachTo(): never {
      throw error;
    },
  };
}

function requiredId(id: string | undefined): string {
  if (id !== undefined) return id;
  throw invalidParams({ field: 'id', description: 'must name the push notification config' });
}
