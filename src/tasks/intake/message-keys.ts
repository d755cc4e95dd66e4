import { Injectable } from '@nestjs/common';
import { requireScope } from '../../auth/scopes.js';
import { batchedLookup, type Batcher } from '../../database/batcher.js';
import { Database } from '../../database/database.js';
import type { Statement } from '../../database/sql.js';
import { A2aError } from '../../protocol/errors.js';
import type { Message } from '../../protocol/task.js';
import { Agents } from '../../skills/agents.js';
import type { Submission } from '../model/submission.js';
import { HEAD_COLUMNS, type TaskHead } from '../model/task-head.js';
import { keyOwner, ownersOf } from '../store/ownership.js';
import { requireSight } from '../store/task-access.js';
import { TaskReader } from '../store/task-reader.js';
import { differenceBetween } from './same-message.js';

const FIND: Statement = {
  name: 'message-keys.find',
  text: `
    SELECT asked.position, found.*
    FROM json_to_recordset($1) AS asked(position int, "messageId" text, owners text[]), LATERAL (
      SELECT ${HEAD_COLUMNS}, k.named_context AS "namedContext"
      FROM errand.task_messages k JOIN errand.tasks t ON t.id = k.task_id
      WHERE k.message_id = asked."messageId" AND k.owner = ANY(asked.owners) LIMIT 1
    ) found`,
};

interface MessageKey {
  messageId: string;
  owners: string[];
}

type KeyedTask = TaskHead & { namedContext: boolean };

/** Message ids as idempotency keys. A message takes its key in the commit that takes it in. */
@Injectable()
export class MessageKeys {
  private readonly lookups: Batcher<MessageKey, KeyedTask | undefined>;

  constructor(
    database: Database,
    private readonly reader: TaskReader,
    private readonly agents: Agents,
  ) {
    this.lookups = batchedLookup(database, FIND);
  }

  /**
   * The task that this message has led to before, if it has. Only a repeat is compared with the
   * stored message, so first messages pay for no fingerprint.
   */
  async repeated({ caller, message, agent }: Submission): Promise<TaskHead | undefined> {
    const found = await this.lookups.add({
      messageId: message.messageId,
      owners: ownersOf(caller).map((owner) => keyOwner(owner, agent)),
    });
    if (!found) {
      return undefined;
    }
    const { namedContext, ...head } = found;
    const { history = [] } = (await this.reader.snapshot(head, { includeArtifacts: false })).task;
    const original = history.find(({ messageId }) => messageId === message.messageId) as Message;
    const sent: Message =
      original === history[0]
        ? { ...original, taskId: undefined, contextId: namedContext ? head.contextId : undefined }
        : { ...original, contextId: message.contextId && head.contextId };
    const difference = differenceBetween(sent, message, this.agents.of(head).selector);
    if (difference) {
      throw new A2aError(
        'MESSAGE_ID_REUSED',
        `This messageId was used for a message with other ${difference}. Give each message its own.`,
        { violations: [{ field: 'message.messageId', description: 'Already used' }] },
      );
    }
    requireScope(caller, head.writeScope);
    requireSight(caller, head);
    return head;
  }
}
