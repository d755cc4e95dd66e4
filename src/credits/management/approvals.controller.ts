import { UseGuards } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '../../auth/caller.js';
import { Needs, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController } from '../../auth/route.decorators.js';
import { STALE_VERSION } from '../../auth/version.dto.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import { ApprovalPolicy, policyVersion } from '../approval-policy.js';
import type { Approval } from '../approval.js';
import { Approvals } from '../approvals.js';
import { ApprovalsQuery, PolicyDto } from './credit-requests.dto.js';
import { ApprovalPage, type ApprovalView, PolicyView } from './credit-views.js';
import { LiveKeyGuard } from './live-key.guard.js';

/** No route here decides: that takes a signed-in person. */
@ManagementController('', 'Approvals')
@UseGuards(LiveKeyGuard)
export class ApprovalsController {
  constructor(
    private readonly approvals: Approvals,
    private readonly policy: ApprovalPolicy,
  ) {}

  @Operation('GET account/approval-policy', 'Read the approval policy')
  @Needs('organization:read')
  @ApiOkResponse({ type: PolicyView })
  async getApprovalPolicy(@CurrentCaller() { accountId }: Caller): Promise<PolicyView> {
    const policy = await this.policy.get(accountId);
    return { ...policy, version: policyVersion(policy) };
  }

  @Operation('PUT account/approval-policy', 'Tighten the approval policy')
  @Needs('organization:write', 'Only an owner, in the console, loosens it.')
  @ApiOkResponse({ type: PolicyView })
  @ApiError('CONFLICT', STALE_VERSION)
  async setApprovalPolicy(
    @CurrentCaller() caller: Caller,
    @ValidBody(PolicyDto) change: PolicyDto,
  ): Promise<PolicyView> {
    const policy = await this.policy.set(caller.accountId, change, caller);
    return { ...policy, version: policyVersion(policy) };
  }

  @Operation('GET approvals', "List the account's approvals, newest first")
  @Needs('organization:read')
  @ApiOkResponse({ type: ApprovalPage })
  async listApprovals(
    @CurrentCaller() { accountId }: Caller,
    @ValidQuery(ApprovalsQuery) query: ApprovalsQuery,
  ): Promise<ApprovalPage> {
    const { items, nextPageToken } = await this.approvals.list(accountId, query);
    return { approvals: items.map((approval) => this.toView(approval)), nextPageToken };
  }

  /** Without the summary, which belongs to whoever may read the task. */
  private toView(approval: Approval): ApprovalView {
    const { accountId, summary, decidedBy, endorserId, endorsedBy, ...shown } = approval;
    return { ...shown, approveUrl: this.approvals.urlOf(shown.id) };
  }
}
