import { Get, Post } from '@nestjs/common';
import type { Member } from '../../auth/members/member.js';
import { ApprovalPolicy } from '../../credits/approval-policy.js';
import { APPROVAL_ID } from '../../credits/approval.js';
import { Approvals } from '../../credits/approvals.js';
import { card, emptyState, nextPage } from '../kit/components.js';
import { Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { type Html, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { type PageResult, redirect } from '../kit/page.js';
import { approvalsTable, policyCard } from './approval.views.js';
import { CREDITS_STYLE_NAME } from './credits.style.js';
import { readLimit } from './limit-field.js';
import { Mentions } from './mentions.js';
import { pageRequest } from './page-request.js';

const PATH = '/console/approvals';

const LISTS = {
  pending: { title: 'Waiting for a decision', empty: 'Nothing is waiting' },
  closed: { title: 'Earlier requests', empty: 'No earlier requests' },
};

@ConsoleController('approvals')
export class ApprovalListController {
  constructor(
    private readonly approvals: Approvals,
    private readonly policy: ApprovalPolicy,
    private readonly mentions: Mentions,
  ) {}

  @Get()
  list(@CurrentMember() member: Member, @QueryFields() query: Fields): Promise<PageResult> {
    return this.render(member, query);
  }

  @Post('policy')
  @Roles('owner')
  async setPolicy(
    @CurrentMember() member: Member,
    @FormFields() fields: Fields,
  ): Promise<PageResult> {
    try {
      const change = {
        threshold: readLimit(fields, 'threshold'),
        secondPerson: fields.text('secondPerson') !== '',
        version: fields.text('version'),
      };
      await this.policy.set(member.accountId, change, member);
    } catch (error) {
      return this.render(member, new Fields(), formProblem(error));
    }
    return redirect(PATH, 'The policy is saved.');
  }

  private async render(member: Member, query: Fields, problem?: FormProblem): Promise<PageResult> {
    const { accountId } = member;
    return formPage(problem, {
      title: 'Approvals',
      assets: [CREDITS_STYLE_NAME],
      lead: 'Tasks that need a person: their skill asks for one, or they would spend more than the policy allows.',
      body: [
        await this.listCard(accountId, 'pending', query),
        policyCard(member, await this.policy.get(accountId)),
        await this.listCard(accountId, 'closed', query),
      ],
    });
  }

  private async listCard(
    accountId: string,
    state: keyof typeof LISTS,
    query: Fields,
  ): Promise<Html> {
    const request = { ...pageRequest(query, state, APPROVAL_ID), state };
    const { items, nextPageToken } = await this.approvals.list(accountId, request);
    const ids = items.map(({ credentialId }) => credentialId);
    const names = await this.mentions.lookUp(accountId, ids);
    return card({
      title: LISTS[state].title,
      body: [
        approvalsTable(items, names, emptyState(LISTS[state].empty)),
        nextPage(nextPageToken && withQuery(PATH, { [state]: nextPageToken })),
      ],
    });
  }
}
