import { ApiOkResponse } from '@nestjs/swagger';
import { AccountsService } from '../../accounts/accounts.service.js';
import { AuditLog } from '../../accounts/audit-log.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import type { Caller } from '../caller.js';
import { auditActor, requireLive } from '../members/member.js';
import { Described, Needs, Operation } from '../operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../route.decorators.js';
import { STALE_VERSION } from '../version.dto.js';
import { AccountView, UpdateOrganizationDto } from './account.dto.js';
import { AuditPageView, ListAuditDto } from './audit.dto.js';

@ManagementController('', 'Accounts')
export class OrganizationController {
  constructor(
    private readonly accounts: AccountsService,
    private readonly audit: AuditLog,
  ) {}

  @Operation('GET organization', "Get the account's settings", 'getOrganization')
  @Needs('organization:read')
  @ApiOkResponse({ type: AccountView, description: 'The account.' })
  async get(@CurrentCaller() caller: Caller): Promise<AccountView> {
    return new AccountView(await this.accounts.get(caller.accountId));
  }

  @Operation(
    'PATCH organization',
    "Change the account's name or feature switches",
    'updateOrganization',
  )
  @Scopes('organization:write')
  @Described('Needs `organization:write`, and a live credential.')
  @ApiOkResponse({ type: AccountView, description: 'The account.' })
  @ApiError('CONFLICT', STALE_VERSION)
  async update(
    @CurrentCaller() caller: Caller,
    @ValidBody(UpdateOrganizationDto) changes: UpdateOrganizationDto,
  ): Promise<AccountView> {
    requireLive(caller);
    return new AccountView(
      await this.accounts.update(caller.accountId, changes, auditActor(caller)),
    );
  }

  @Operation('GET audit', "List the account's security and money events", 'listAuditLog')
  @Scopes('audit:read')
  @Described('Needs `audit:read`, and a live credential. Newest first.')
  @ApiOkResponse({ type: AuditPageView, description: 'One page.' })
  listAudit(
    @CurrentCaller() caller: Caller,
    @ValidQuery(ListAuditDto) query: ListAuditDto,
  ): Promise<AuditPageView> {
    requireLive(caller);
    return this.audit.list(caller.accountId, query);
  }
}
