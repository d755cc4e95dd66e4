import { Get } from '@nestjs/common';
import type { Member } from '../../auth/members/member.js';
import { Clock } from '../../config/clock.js';
import type { TaskScope } from '../../operations/activity/account-scope.js';
import { ActivityStore } from '../../operations/activity/activity.store.js';
import { BacklogStore } from '../../operations/activity/backlog.store.js';
import { ErrorGroups } from '../../operations/activity/error-groups.store.js';
import { Agents } from '../../skills/agents.js';
import { PausedSkills } from '../../tasks/scheduling/paused-skills.js';
import { banner, card, linkButton } from '../kit/components.js';
import { ConsoleAssets } from '../kit/console-assets.js';
import { ConsoleNav } from '../kit/console-nav.js';
import { Fields, QueryFields } from '../kit/fields.js';
import { html } from '../kit/html.js';
import { ConsoleController, CurrentMember } from '../kit/page.decorators.js';
import { page, type PageResult } from '../kit/page.js';
import { time } from '../kit/times.js';
import { AccountTasks } from '../tasks/account-tasks.store.js';
import { readScope, ScopeFields } from '../tasks/scope-fields.js';
import { noTasks, strandedBanner } from '../tasks/task-list.view.js';
import { TaskSight } from '../tasks/task-sight.js';
import { charts, scopeForm, skillTable, totals } from './activity.view.js';
import { groupsCard } from './error-groups.view.js';
import { bySkill, figuresOf, sum } from './figures.js';
import { OVERVIEW_PATH, OverviewLinks } from './overview-links.js';
import { OVERVIEW_STYLE } from './overview.style.js';
import { readPeriod } from './periods.js';

@ConsoleController('overview')
export class OverviewController {
  constructor(
    private readonly activity: ActivityStore,
    private readonly backlog: BacklogStore,
    private readonly errors: ErrorGroups,
    private readonly tasks: AccountTasks,
    private readonly paused: PausedSkills,
    private readonly agents: Agents,
    private readonly scopes: ScopeFields,
    private readonly sight: TaskSight,
    private readonly clock: Clock,
    nav: ConsoleNav,
    assets: ConsoleAssets,
  ) {
    nav.add({ label: 'Overview', path: OVERVIEW_PATH, order: 10 });
    assets.add('overview.css', 'text/css', OVERVIEW_STYLE);
  }

  @Get()
  async show(@CurrentMember() member: Member, @QueryFields() query: Fields): Promise<PageResult> {
    const now = new Date(this.clock.now());
    const scope = readScope(member, query);
    const period = readPeriod(query, Date.now());
    const [{ counts, countedUntil }, backlog, stalled, failed, stranded] = await Promise.all([
      this.activity.read(scope, period),
      this.backlog.read(scope),
      this.errors.list({ ...scope, state: 'stalled' }),
      this.errors.list({ ...scope, state: 'failed', from: period.from }),
      this.tasks.stranded(scope.account),
    ]);
    const all = figuresOf(counts, backlog, period.intervals);
    const skills = bySkill(counts, backlog, this.servedSkills(scope), period.intervals);
    const [scopeFields, isNew] = await Promise.all([
      this.scopes.render(
        member,
        scope,
        skills.map(({ skill }) => skill),
      ),
      counts.length === 0 && this.hasNoTasks(scope),
      // Each group shows the error of one of its tasks.
      this.sight.lookAtList(member, [...stalled, ...failed]),
    ]);
    const links = new OverviewLinks(member, scope, period);
    const paused = new Set(skills.map(({ skill }) => skill).filter((id) => this.paused.has(id)));
    const showsAgents = this.scopes.hasAgents || skills.some(({ agent }) => agent !== '');
    return page({
      title: 'Overview',
      lead: html`As of
      ${time(now)}.${countedUntil && html` The period is counted up to ${time(countedUntil)}.`}`,
      actions: linkButton('Refresh', links.overview()),
      assets: ['overview.css'],
      body: [
        stranded.map(strandedBanner),
        [...paused].map((id) =>
          banner(`The skill ${id} is paused. Its tasks wait until an operator resumes it.`, 'warn'),
        ),
        scopeForm(period, scopeFields),
        isNew
          ? card({ body: noTasks(false, false) })
          : [
              totals(all),
              groupsCard('stalled', stalled, { member, links, now }),
              charts(all, period),
            ],
        skillTable(skills, { period, links, showsAgents, paused, mayPause: member.operator }),
        groupsCard('failed', failed, { member, links, now }),
      ],
    });
  }

  /** The root serves every skill, and is named only for those that no other agent has. */
  private servedSkills({ agent, skill }: TaskScope): { agent: string; skill: string }[] {
    const served = this.agents
      .all()
      .flatMap(({ name = '', skills }) => skills.map(({ id }) => ({ agent: name, skill: id })));
    const named = new Set(served.flatMap((each) => (each.agent ? each.skill : [])));
    return served.filter(
      (each) =>
        each.skill === (skill ?? each.skill) &&
        (agent === undefined ? each.agent !== '' || !named.has(each.skill) : each.agent === agent),
    );
  }

  private async hasNoTasks({ account }: TaskScope): Promise<boolean> {
    return sum((await this.tasks.counts(account)).map(({ tasks }) => tasks)) === 0;
  }
}
