import { Injectable } from '@nestjs/common';
import { LessThan, type Repository } from 'typeorm';
import { validate as isUuid } from 'uuid';
import type { Caller } from '../../auth/caller.js';
import { Revocations } from '../../auth/revocations.js';
import { PushSettings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { A2aError } from '../../protocol/errors.js';
import { DestinationVault } from '../configs/destination.js';
import { PushConfigStore } from '../configs/push-config.store.js';
import { AttemptReports } from '../delivery/attempt-reports.js';
import { NotificationBuilder, webhookId } from '../delivery/notification-builder.js';
import { PushAttempt } from '../delivery/push-attempt.entity.js';
import { PushParticipant } from '../delivery/push.participant.js';
import { WebhookSender } from '../delivery/webhook-sender.js';
import type { AttemptPage, AttemptQuery, AttemptView } from './push-attempt.dto.js';
import { PushService } from './push.service.js';

/** Shows what became of a task's webhooks, and sends one again on request. */
@Injectable()
export class PushAttemptsService {
  private readonly attempts: Repository<PushAttempt>;

  constructor(
    private readonly options: PushSettings,
    database: Database,
    private readonly push: PushService,
    private readonly notifications: NotificationBuilder,
    private readonly participant: PushParticipant,
    private readonly reports: AttemptReports,
    private readonly revocations: Revocations,
    private readonly sender: WebhookSender,
    private readonly store: PushConfigStore,
    private readonly vault: DestinationVault,
  ) {
    this.attempts = database.orm.getRepository(PushAttempt);
  }

  /** Newest first, those of deleted configs included. */
  async list(caller: Caller, taskId: string, query: AttemptQuery = {}): Promise<AttemptPage> {
    await this.push.taskOf(caller, taskId, 'read');
    const { pageSize = this.options.pageSize, pageToken } = query;
    const found = await this.attempts.find({
      where: { taskId, ...(pageToken && { id: LessThan(pageToken) }) },
      relations: { config: true },
      order: { id: 'DESC' },
      take: pageSize + 1,
    });
    const page = found.slice(0, pageSize);
    const last = found.length > pageSize ? page.at(-1) : undefined;
    return { attempts: page.map(toView), nextPageToken: last?.id ?? '' };
  }

  /** One more attempt at the same notification, made now. If that notification held others up, they follow. */
  async resend(caller: Caller, taskId: string, id: string): Promise<AttemptView> {
    const task = await this.push.taskOf(caller, taskId, 'both');
    const earlier = isUuid(id)
      ? await this.attempts.findOne({ where: { taskId, id }, relations: { config: true } })
      : null;
    if (!earlier) throw new A2aError('NOT_FOUND', 'The task has no such push attempt.');
    const { config: stored, configKey, seq } = earlier;
    const { sealed, credentialId } = stored;
    if (!sealed || !credentialId || !(await this.revocations.isActive(credentialId))) {
      throw new A2aError(
        'CONFLICT',
        'The push config was deleted or replaced, or the credential that set it no longer works.',
      );
    }
    const config = { ...stored, sealed, credentialId };
    const notification = await this.notifications.asOf(task, config, seq);
    const record = await this.sender.attempt(this.vault.open(config), notification, task);
    this.reports.report(config, record);
    await this.attempts.insert({ ...record, taskId, configKey });
    if (record.error === null) {
      await this.participant.amend(taskId, (_draft, tx) => this.store.cancelRetry(tx, config, seq));
    }
    return toView({ ...earlier, ...record });
  }
}

function toView(attempt: PushAttempt): AttemptView {
  return {
    id: attempt.id,
    configId: attempt.config.id,
    origin: attempt.config.origin,
    webhookId: webhookId(attempt.configKey, attempt.seq),
    event: attempt.event,
    number: attempt.number,
    startedAt: attempt.startedAt.toISOString(),
    durationMs: attempt.durationMs,
    delivered: attempt.error === null,
    httpStatus: attempt.httpStatus,
    error: attempt.error,
    retryAt: attempt.retryAt?.toISOString() ?? null,
  };
}
