import { Module } from '@nestjs/common';
import { FilesModule } from '../files/files.module.js';
import { AddressModule } from '../http/address/address.module.js';
import { SkillsModule } from '../skills/skills.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { ConfigRegistrar } from './configs/config-registrar.js';
import { DestinationVault } from './configs/destination.js';
import { PushConfigStore } from './configs/push-config.store.js';
import { Resealer } from './configs/resealer.js';
import { AttemptReports } from './delivery/attempt-reports.js';
import { Checkpoints } from './delivery/checkpoints.js';
import { DeliveryDispatcher } from './delivery/delivery-dispatcher.js';
import { DeliveryRecovery } from './delivery/delivery-recovery.js';
import { DeliveryWorker } from './delivery/delivery-worker.js';
import { NotificationBuilder } from './delivery/notification-builder.js';
import { Outbox } from './delivery/outbox.js';
import { PushParticipant } from './delivery/push.participant.js';
import { RequestLimiter } from './delivery/request-limiter.js';
import { WebhookSender } from './delivery/webhook-sender.js';
import { PushAttemptsService } from './management/push-attempts.service.js';
import { PushService } from './management/push.service.js';
import { WebhooksController } from './management/webhooks.controller.js';
import { Webhooks } from './management/webhooks.js';

/** Signed, retried and ordered webhooks. Import it to inject {@link Webhooks}. */
@Module({
  imports: [AddressModule, FilesModule, SkillsModule, TasksModule],
  controllers: [WebhooksController],
  providers: [
    AttemptReports,
    Checkpoints,
    DeliveryDispatcher,
    DeliveryWorker,
    DestinationVault,
    ConfigRegistrar,
    NotificationBuilder,
    Outbox,
    PushAttemptsService,
    PushConfigStore,
    PushParticipant,
    PushService,
    DeliveryRecovery,
    Resealer,
    RequestLimiter,
    Webhooks,
    WebhookSender,
  ],
  // Only `Webhooks` is public. The others are for Errand's bindings, console and metrics.
  exports: [Webhooks, AttemptReports, NotificationBuilder, PushService, PushAttemptsService],
})
export class PushModule {}
