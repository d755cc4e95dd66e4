import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { CreditsModule } from '../credits/credits.module.js';
import { FilesModule } from '../files/files.module.js';
import { SkillsModule } from '../skills/skills.module.js';
import { EventsController } from './api/events.controller.js';
import { FilesController } from './api/files.controller.js';
import { SkillsController } from './api/skills.controller.js';
import { TaskRepairController } from './api/task-repair.controller.js';
import { TaskReruns } from './api/task-reruns.js';
import { TaskSearchController } from './api/task-search.controller.js';
import { Tasks } from './api/tasks.js';
import { TasksService } from './api/tasks.service.js';
import { WaitsController } from './api/waits.controller.js';
import { BulkActions } from './control/bulk-actions.js';
import { OrphanedTasks } from './control/orphaned-tasks.js';
import { TaskCanceller } from './control/task-canceller.js';
import { TaskJournals } from './control/task-journals.js';
import { AskingTasks } from './feed/asking-tasks.js';
import { TaskFollowers } from './feed/task-followers.js';
import { MessageFiles } from './files/message-files.js';
import { SkillFiles } from './files/skill-files.js';
import { TaskFiles } from './files/task-files.js';
import { MessageKeys } from './intake/message-keys.js';
import { TaskAnswers } from './intake/task-answers.js';
import { TaskCreator } from './intake/task-creator.js';
import { TaskIntake } from './intake/task-intake.js';
import { TaskListeners } from './listeners/task-listeners.js';
import { Replicas } from './replicas/replicas.js';
import { CrashWitness } from './run/crash-judge.js';
import { RunObserver } from './run/run-observer.js';
import { SkillRuns } from './run/skill-runs.js';
import { SkillTransactions } from './run/skill-transactions.js';
import { StepCosts } from './run/step-costs.js';
import { StepInterceptors } from './run/step-interceptors.js';
import { StepReporter } from './run/step-reporter.js';
import { StepRunner } from './run/step-runner.js';
import { SuspendedRuns } from './run/suspended-runs.js';
import { TaskContexts } from './run/task-contexts.js';
import { TaskExecutor } from './run/task-executor.js';
import { PausedSkills } from './scheduling/paused-skills.js';
import { TaskDispatcher } from './scheduling/task-dispatcher.js';
import { TaskRecovery } from './scheduling/task-recovery.js';
import { TaskRunner } from './scheduling/task-runner.js';
import { ApprovalWaits } from './spending/approval-waits.js';
import { SpendReports } from './spending/spend-reports.js';
import { SpendController } from './spending/spend.controller.js';
import { TaskApprovals } from './spending/task-approvals.js';
import { TaskSpending } from './spending/task-spending.js';
import { EarlierTasks } from './store/earlier-tasks.js';
import { FailedAttempts } from './store/failed-attempts.js';
import { RerunLinks } from './store/rerun-links.js';
import { SlowSteps } from './store/slow-steps.js';
import { TaskAccess } from './store/task-access.js';
import { TaskCommitter } from './store/task-committer.js';
import { TaskCounts } from './store/task-counts.js';
import { TaskFeed } from './store/task-feed.js';
import { TaskFinder } from './store/task-finder.js';
import { TaskLabels } from './store/task-labels.js';
import { TaskLister } from './store/task-lister.js';
import { TaskLog } from './store/task-log.js';
import { TaskQueues } from './store/task-queues.js';
import { TaskReader } from './store/task-reader.js';
import { TaskRemover } from './store/task-remover.js';
import { TaskSummaries } from './store/task-summaries.js';
import { TaskTable } from './store/task-table.js';
import { CallCarrierSlot } from './waits/call-carrier.js';
import { EventRouter } from './waits/event-router.js';
import { EventStore } from './waits/event.store.js';
import { TaskEvents } from './waits/task-events.js';
import { WaitTimers } from './waits/wait-timers.js';
import { WaitStore } from './waits/wait.store.js';

const EXPORTED = [
  Tasks,
  SpendReports,
  TasksService,
  TaskEvents,
  TaskAccess,
  TaskCommitter,
  TaskLog,
  TaskReader,
  TaskRemover,
  TaskCanceller,
  TaskQueues,
  TaskTable,
  TaskRunner,
  PausedSkills,
  TaskSummaries,
  TaskReruns,
  BulkActions,
  Replicas,
  CallCarrierSlot,
  TaskIntake,
  FailedAttempts,
  SlowSteps,
];

/** The task engine. Import it to inject `Tasks`, `TaskEvents` and `TaskRemover`. */
@Module({
  imports: [DiscoveryModule, FilesModule, SkillsModule, CreditsModule],
  controllers: [
    FilesController,
    EventsController,
    WaitsController,
    TaskSearchController,
    TaskRepairController,
    SkillsController,
    SpendController,
  ],
  providers: [
    ...EXPORTED,
    ...[TaskLister, TaskCounts, TaskLabels, EarlierTasks, TaskFeed, TaskFollowers, AskingTasks],
    ...[TaskCreator, TaskAnswers, MessageKeys],
    ...[TaskDispatcher, TaskRecovery, OrphanedTasks],
    ...[TaskExecutor, SkillRuns, SuspendedRuns, TaskContexts, CrashWitness, RunObserver],
    ...[StepRunner, StepReporter, StepCosts, StepInterceptors, SkillTransactions],
    TaskListeners,
    ...[EventStore, EventRouter, WaitStore, WaitTimers],
    ...[TaskFinder, TaskJournals, RerunLinks],
    ...[MessageFiles, SkillFiles, TaskFiles],
    ...[TaskSpending, TaskApprovals, ApprovalWaits],
  ],
  exports: EXPORTED,
})
export class TasksModule {}
