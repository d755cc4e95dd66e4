import { Get, Param, Post } from '@nestjs/common';
import { labelOf, type Member } from '../../auth/members/member.js';
import { MembersService } from '../../auth/members/members.service.js';
import { ConsoleSettings } from '../../config/settings.js';
import { type Approval, effectOfApproval } from '../../credits/approval.js';
import { Approvals, mayDecide, type Outcome } from '../../credits/approvals.js';
import { Ledger } from '../../credits/ledger.js';
import { badge, banner, card, facts, linkButton, stat, time } from '../kit/components.js';
import { type Fields, FormFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, form } from '../kit/forms.js';
import { type Content, html } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { type PageResult, redirect } from '../kit/page.js';
import { readSummary } from './approval-summary.js';
import { summaryView } from './approval-summary.view.js';
import { approvalTitle, stateBadge } from './approval.views.js';
import { CREDITS_STYLE_NAME } from './credits.style.js';
import { count, money } from './figures.js';
import { Mentions } from './mentions.js';

const NOTICES: Readonly<Record<Outcome, string>> = {
  approved: 'The task goes on.',
  denied: 'The task is rejected, and its credits return.',
  endorsed: 'Your approval is recorded. The task waits for a second person.',
};

const DENIED_TO_SKILL = 'The task is told that you denied this.';

/** The page behind `approveUrl`. Held tasks depend on it, so it stays when the console is off. */
@ConsoleController('approvals', { evenWhenOff: true })
export class DecisionController {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly approvals: Approvals,
    private readonly members: MembersService,
    private readonly ledger: Ledger,
    private readonly mentions: Mentions,
  ) {}

  @Get(':id')
  show(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    return this.render(member, id);
  }

  @Post(':id/decision')
  @Roles('owner', 'approver')
  async decide(
    @CurrentMember() member: Member,
    @Param('id') id: string,
    @FormFields() fields: Fields,
  ): Promise<PageResult> {
    const approved = fields.oneOf('decision', ['approve', 'deny']) === 'approve';
    try {
      const outcome = await this.approvals.decide(member, id, approved);
      const { name } = await this.approvals.get(member.accountId, id);
      const notice = outcome === 'denied' && name !== null ? DENIED_TO_SKILL : NOTICES[outcome];
      return redirect(`/console/approvals/${id}`, notice);
    } catch (error) {
      return this.render(member, id, formProblem(error));
    }
  }

  private async render(member: Member, id: string, problem?: FormProblem): Promise<PageResult> {
    const { accountId } = member;
    const approval = await this.approvals.get(accountId, id);
    const { name, credentialId, state, taskId } = approval;
    const names = await this.mentions.lookUp(accountId, [credentialId, taskId]);
    const requester = approval.requesterId && (await this.members.find(approval.requesterId));

    const details = facts({
      Skill: names.skill(approval.skill),
      From: names.credential(credentialId, { linked: this.config.console }),
      'Asked by': requester ? labelOf(requester) : undefined,
      'First approved by': approval.endorsedBy ?? undefined,
      'Decided by': approval.decidedBy ?? undefined,
    });
    const taskLink = linkButton('Open the task', `/console/tasks/${taskId}`);
    return formPage(problem, {
      title: approvalTitle(approval, names),
      assets: [CREDITS_STYLE_NAME],
      lead: html`${stateBadge(state)} ${approval.test && badge('Test', 'neutral')}`,
      body: [
        name === null && (await this.figures(approval)),
        card({
          title: name === null ? 'What the task was asked to do' : 'What the task wants to do',
          actions: this.config.console && names.hasTask(taskId) && taskLink,
          body: [
            names.hasTask(taskId)
              ? summaryView(readSummary(approval.summary, approval.skill))
              : html`<p class="muted">The task has been deleted, and its request with it.</p>`,
            details,
            timing(approval),
            controls(member, approval),
          ],
        }),
      ],
    });
  }

  private async figures({ accountId, amount, state }: Approval): Promise<Content> {
    const price = await this.ledger.priceOf(accountId, amount);
    const { available } = await this.ledger.balance(accountId);
    return html`<div class="stats">
      ${stat('Requested', count(amount), money(price))}
      ${stat('Available', count(available), state === 'pending' && 'After this request')}
    </div>`;
  }
}

function timing({ createdAt, expiresAt, closedAt }: Approval): Content {
  const end = closedAt ? html`closed ${time(closedAt)}` : html`expires ${time(expiresAt)}`;
  return html`<p class="muted">Asked ${time(createdAt)}, and ${end}.</p>`;
}

function controls(member: Member, approval: Approval): Content {
  if (approval.state !== 'pending') return undefined;
  if (!mayDecide(member)) return banner('An approver or an owner of this account decides.');
  const effect = effectOfApproval(approval, member.id);
  const own = approval.requesterId === member.id;
  const note = {
    approves:
      own && 'This is your own request. The audit log will show that no second person approved it.',
    endorses:
      'This needs a second person, and its key belongs to no member, so two people must approve it.',
    refused: `${own ? 'This is your own request' : 'You have approved this'}, and it needs a second person. Send this page to another approver or owner.`,
  }[effect];
  return [
    note && banner(note),
    form({ action: `/console/approvals/${approval.id}/decision`, inline: true }, [
      effect !== 'refused' && button('Approve', { name: 'decision', value: 'approve' }),
      button('Deny', { name: 'decision', value: 'deny', tone: 'danger' }),
    ]),
  ];
}
