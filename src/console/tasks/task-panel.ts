import { Injectable } from '@nestjs/common';
import { AccountProfiles } from '../../accounts/account-profiles.js';
import type { Member } from '../../auth/members/member.js';
import { LedgerReader } from '../../credits/ledger-reader.js';
import { Spenders } from '../../credits/spenders.js';
import { PushAttemptsService } from '../../push/management/push-attempts.service.js';
import { Agents } from '../../skills/agents.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { isFinished } from '../../tasks/model/task-head.js';
import { PausedSkills } from '../../tasks/scheduling/paused-skills.js';
import { TaskSummaries } from '../../tasks/store/task-summaries.js';
import { credentialName } from '../credits/credential-name.js';
import { card, linkButton, live, liveBadge } from '../kit/components.js';
import { ConsoleAssets } from '../kit/console-assets.js';
import { type Content, html, type Html, withQuery } from '../kit/html.js';
import type { StepRange } from './journal-page.js';
import { logMoments } from './log-moments.js';
import { type Moment, timeline } from './moment.js';
import { presentCard } from './present.view.js';
import { mayActOn, onBehalfOf, pathOf, showingFor, type ShownTask } from './shown-task.js';
import { stepsCard } from './steps.view.js';
import { cancelButton, taskFacts, type TaskSurroundings } from './task-facts.view.js';
import { TaskRecords } from './task-records.store.js';
import { type StepPage, TaskSteps } from './task-steps.js';
import { TASK_STYLE } from './task.style.js';
import { chargeMoment, webhookMoments } from './work-moments.js';

export const TASK_ASSETS = ['task.css'];

/** A task's page, as a region that keeps itself up to date. */
@Injectable()
export class TaskPanel {
  constructor(
    private readonly agents: Agents,
    private readonly skills: SkillRegistry,
    private readonly paused: PausedSkills,
    private readonly records: TaskRecords,
    private readonly steps: TaskSteps,
    private readonly summaries: TaskSummaries,
    private readonly attempts: PushAttemptsService,
    private readonly ledger: LedgerReader,
    private readonly spenders: Spenders,
    private readonly profiles: AccountProfiles,
    assets: ConsoleAssets,
  ) {
    assets.add('task.css', 'text/css', TASK_STYLE);
  }

  async render(member: Member, task: ShownTask, range: StepRange): Promise<Html> {
    const [around, steps, moments] = await Promise.all([
      this.surroundings(member, task),
      this.steps.page(task, range),
      this.moments(member, task),
    ]);
    const failed = task.status.state === 'TASK_STATE_FAILED' && !around.rerunAs;
    const mayRerun = failed && member.operator;
    const address = withQuery(`${pathOf(task)}/live`, { ...range, seen: task.stamp });
    return live(task.changing ? address : undefined, [
      card({
        title: 'Summary',
        actions: [
          task.changing && liveBadge(),
          mayActOn(member, task) && cancelButton(task),
          mayRerun && linkButton('Run again', `${pathOf(task)}/rerun`),
          failed && !mayRerun && html`<small>An operator of the server can run it again.</small>`,
        ],
        body: taskFacts(task, moments[0]?.at ?? task.createdAt.getTime(), around),
      }),
      !isFinished(task) && (await this.present(member, task, steps)),
      stepsCard({ member, task, mayRerun }, steps),
      card({ title: 'Timeline', body: timeline(moments) }),
    ]);
  }

  private async present(member: Member, task: ShownTask, shown: StepPage): Promise<Content> {
    const latest = shown.later ? await this.steps.page(task, {}) : shown;
    return presentCard(member, task, latest, {
      paused: this.paused.has(task.skill),
      retryFor: this.skills.find(task.skill, task.skillVersion)?.retryFor,
    });
  }

  private async surroundings(member: Member, task: ShownTask): Promise<TaskSurroundings> {
    const { id, accountId, credentialId } = task;
    const [{ labels, rerunOf, rerunAs }, known, account] = await Promise.all([
      this.summaries.get(id),
      this.spenders.byId(accountId, [credentialId]),
      accountId === member.accountId ? undefined : this.profiles.get(accountId),
    ]);
    return {
      labels,
      rerunOf,
      rerunAs,
      caller: credentialName(known, credentialId),
      account: account?.name,
      hasAgents: this.agents.names().length > 0,
    };
  }

  private async moments(member: Member, task: ShownTask): Promise<Moment[]> {
    const [log, charges, pushes] = await Promise.all([
      this.records.log(task),
      this.ledger.ofTask(task.id),
      task.hooked && this.agents.of(task).policy.capabilities.pushNotifications
        ? this.attempts.list(onBehalfOf(task), task.id, { pageSize: 50 })
        : undefined,
    ]);
    const said = logMoments(log, showingFor(member, task));
    return [
      ...said.slice(0, 2),
      ...charges.map(chargeMoment),
      ...said.slice(2),
      ...webhookMoments(task, pushes?.attempts ?? [], mayActOn(member, task)),
    ];
  }
}
