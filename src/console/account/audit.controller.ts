import { Get } from '@nestjs/common';
import { AUDIT_PAGE_TOKEN, AuditLog, SERVER_ACTOR } from '../../accounts/audit-log.js';
import { labelOf, type Member } from '../../auth/members/member.js';
import { MEMBER_ID, MembersService } from '../../auth/members/members.service.js';
import { fullNameOf, Spenders } from '../../credits/spenders.js';
import { CREDITS_STYLE_NAME } from '../credits/credits.style.js';
import { inWords } from '../credits/data-in-words.js';
import { Mentions } from '../credits/mentions.js';
import { pageRequest } from '../credits/page-request.js';
import { readDays } from '../credits/period.view.js';
import { card, linkButton, nextPage } from '../kit/components.js';
import { ConsoleNav } from '../kit/console-nav.js';
import { type Fields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { type Content, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import type { PageResult } from '../kit/page.js';
import { AuditSubjects, detailsOf, idsIn } from './audit-subjects.js';
import { AUDIT_PATH, type AuditFilter, auditTable, type Choice, filterForm } from './audit.view.js';

const PAGE_SIZE = 50;
const MAX_CHOICES = 200;
const SERVER = 'server';

@ConsoleController('audit')
@Roles('owner', 'approver')
export class AuditPageController {
  constructor(
    private readonly audit: AuditLog,
    private readonly members: MembersService,
    private readonly spenders: Spenders,
    private readonly mentions: Mentions,
    nav: ConsoleNav,
  ) {
    nav.add({ label: 'Audit log', path: AUDIT_PATH, order: 80, roles: ['owner', 'approver'] });
  }

  @Get()
  async list(
    @CurrentMember() { accountId }: Member,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const filter = { who: query.text('who'), action: query.text('action'), ...readDays(query) };
    const members = await this.members.list(accountId);
    let entries: Content;
    let problem: FormProblem | undefined;
    try {
      const { pageToken } = pageRequest(query, 'before', AUDIT_PAGE_TOKEN);
      entries = await this.entries(accountId, filter, members, pageToken);
    } catch (error) {
      problem = formProblem(error);
    }
    const actors = await this.actorChoices(accountId, members, filter.who);
    const isFiltered = Object.values(filter).some(Boolean);
    return formPage(problem, {
      title: 'Audit log',
      assets: [CREDITS_STYLE_NAME],
      lead: 'Security and money events, newest first. Nobody can change or delete one.',
      actions: isFiltered && linkButton('Show all events', AUDIT_PATH),
      body: [
        card({ body: filterForm(filter, actors, await this.audit.actions(accountId)) }),
        entries,
      ],
    });
  }

  private async entries(
    accountId: string,
    filter: AuditFilter,
    members: Member[],
    pageToken?: string,
  ): Promise<Content> {
    const actors = await this.actorsOf(accountId, filter.who);
    const query = { ...filter, actors, pageSize: PAGE_SIZE, pageToken };
    const { entries, nextPageToken: before } = await this.audit.list(accountId, query);
    const names = await this.mentions.lookUp(accountId, entries.flatMap(idsIn));
    return [
      card({ body: auditTable(entries, new AuditSubjects(names, members), filter) }),
      nextPage(before && withQuery(AUDIT_PATH, { ...filter, before })),
    ];
  }

  /** What a person did includes what their apps did for them. */
  private async actorsOf(accountId: string, who: string): Promise<string[] | undefined> {
    if (!who) return undefined;
    if (who === SERVER) return [SERVER_ACTOR];
    return MEMBER_ID.test(who) ? [who, ...(await this.spenders.actingFor(accountId, who))] : [who];
  }

  private async actorChoices(accountId: string, members: Member[], who: string): Promise<Choice[]> {
    const pageSize = MAX_CHOICES;
    const removals = await this.audit.list(accountId, { action: 'member.removed', pageSize });
    const live = await this.spenders.page(accountId, { pageSize });
    const chosen = await this.spenders.byId(accountId, [who]);
    const byName = (choices: Choice[]): Choice[] =>
      choices.sort((a, b) => a[1].localeCompare(b[1]));
    const choices = new Map([
      ...byName(members.map((member) => [member.id, labelOf(member)])),
      ...byName(
        removals.entries.map((entry) => [
          entry.target!,
          `${inWords(detailsOf(entry).email ?? entry.target)} (removed)`,
        ]),
      ),
      [SERVER, 'The server'],
      ...byName(
        [...live.items, ...chosen.values()].map((each) => [
          each.id,
          fullNameOf(each) + (each.revoked ? ' (revoked)' : ''),
        ]),
      ),
    ]);
    return who && !choices.has(who) ? [...choices, [who, who]] : [...choices];
  }
}
