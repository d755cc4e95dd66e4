import { Global, Module } from '@nestjs/common';
import { RequestObserver } from '../http/correlation.guard.js';
import { PushModule } from '../push/push.module.js';
import { SkillsModule } from '../skills/skills.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { ActivityModule } from './activity/activity.module.js';
import { LogMetrics } from './metrics/log-metrics.js';
import { MetricsRegistry } from './metrics/metrics-registry.js';
import { MetricsController } from './metrics/metrics.controller.js';
import { OutcomeMetrics } from './metrics/outcome-metrics.js';
import { SkillMetrics } from './metrics/skill-metrics.js';
import { StepMetrics } from './metrics/step-metrics.js';
import { TaskMetrics } from './metrics/task-metrics.js';
import { WebhookMetrics } from './metrics/webhook-metrics.js';
import { RequestRecorder } from './request-recorder.js';
import { Retention } from './retention/retention.js';
import { TaskDeletionController } from './task-deletion.controller.js';

/** Global, because every module with one of Errand's controllers needs the observer. */
@Global()
@Module({
  providers: [MetricsRegistry, { provide: RequestObserver, useClass: RequestRecorder }],
  exports: [MetricsRegistry, RequestObserver],
})
class RequestsModule {}

/** What running Errand takes: metrics, request logs and spans, deletion and retention. */
@Module({
  imports: [RequestsModule, ActivityModule, SkillsModule, TasksModule, PushModule],
  controllers: [MetricsController, TaskDeletionController],
  providers: [
    ...[TaskMetrics, SkillMetrics, OutcomeMetrics, StepMetrics, WebhookMetrics, LogMetrics],
    Retention,
  ],
})
export class OperationsModule {}
