import { Param, UseGuards } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { AccountsService } from '../../accounts/accounts.service.js';
import type { Caller } from '../../auth/caller.js';
import { MembersService, NO_SUCH_MEMBER } from '../../auth/members/members.service.js';
import { Described, Needs, Operation } from '../../auth/operation.decorators.js';
import {
  CurrentCaller,
  ManagementController,
  OperatorOnly,
  Scopes,
} from '../../auth/route.decorators.js';
import { STALE_VERSION } from '../../auth/version.dto.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody } from '../../http/valid-input.decorators.js';
import { type CapHolder, SpendCaps } from '../spend-caps.js';
import { capsVersion } from '../spend-caps.store.js';
import { Spenders } from '../spenders.js';
import { CapsDto } from './credit-requests.dto.js';
import { CapsView } from './credit-views.js';
import { LiveKeyGuard } from './live-key.guard.js';

@ManagementController('', 'Spend caps')
@UseGuards(LiveKeyGuard)
export class CapsController {
  constructor(
    private readonly accounts: AccountsService,
    private readonly members: MembersService,
    private readonly caps: SpendCaps,
    private readonly spenders: Spenders,
  ) {}

  @Operation('GET account/caps', "Read the account's caps")
  @Needs('organization:read')
  @ApiOkResponse({ type: CapsView })
  getCaps(@CurrentCaller() { accountId }: Caller): Promise<CapsView> {
    return this.read({ accountId, id: accountId });
  }

  @Operation('PATCH account/caps', "Tighten the account's caps")
  @Needs('organization:write', 'They bind the caller, so it cannot loosen them.')
  @ApiOkResponse({ type: CapsView })
  @ApiError('CONFLICT', STALE_VERSION)
  setCaps(@CurrentCaller() caller: Caller, @ValidBody(CapsDto) change: CapsDto): Promise<CapsView> {
    return this.write(caller, { accountId: caller.accountId, id: caller.accountId }, change);
  }

  @Operation('PATCH accounts/:accountId/caps', "Set any account's caps")
  @OperatorOnly()
  @Scopes('operator:write')
  @Described("For operators, who can only tighten their own account's.")
  @ApiOkResponse({ type: CapsView })
  @ApiError('NOT_FOUND', 'No such account.')
  @ApiError('CONFLICT', STALE_VERSION)
  async setAccountCaps(
    @CurrentCaller() caller: Caller,
    @Param('accountId') accountId: string,
    @ValidBody(CapsDto) change: CapsDto,
  ): Promise<CapsView> {
    await this.accounts.get(accountId);
    return this.write(caller, { accountId, id: accountId }, change);
  }

  @Operation('GET credentials/:id/caps', "Read a key's or an app's caps")
  @Needs('apps:read')
  @ApiOkResponse({ type: CapsView })
  @ApiError('NOT_FOUND', 'No such credential.')
  async getCredentialCaps(
    @CurrentCaller() { accountId }: Caller,
    @Param('id') id: string,
  ): Promise<CapsView> {
    await this.spenders.get(accountId, id);
    return this.read({ accountId, id });
  }

  @Operation('PATCH credentials/:id/caps', "Set a key's or an app's caps")
  @Needs('apps:write', 'A caller cannot loosen caps that bind it.')
  @ApiOkResponse({ type: CapsView })
  @ApiError('NOT_FOUND', 'No such credential.')
  @ApiError('CONFLICT', STALE_VERSION)
  async setCredentialCaps(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @ValidBody(CapsDto) change: CapsDto,
  ): Promise<CapsView> {
    await this.spenders.get(caller.accountId, id);
    return this.write(caller, { accountId: caller.accountId, id }, change);
  }

  @Operation('GET members/:id/caps', "Read a member's caps")
  @Needs('members:read')
  @ApiOkResponse({ type: CapsView })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  async getMemberCaps(
    @CurrentCaller() { accountId }: Caller,
    @Param('id') id: string,
  ): Promise<CapsView> {
    await this.members.get(accountId, id);
    return this.read({ accountId, id });
  }

  @Operation('PATCH members/:id/caps', "Set the caps that all of a member's connected apps share")
  @Needs('members:write', 'A caller cannot loosen caps that bind it.')
  @ApiOkResponse({ type: CapsView })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  @ApiError('CONFLICT', STALE_VERSION)
  async setMemberCaps(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @ValidBody(CapsDto) change: CapsDto,
  ): Promise<CapsView> {
    await this.members.get(caller.accountId, id);
    return this.write(caller, { accountId: caller.accountId, id }, change);
  }

  private async write(caller: Caller, holder: CapHolder, change: CapsDto): Promise<CapsView> {
    await this.caps.set(holder, change, caller);
    return this.read(holder);
  }

  private async read(holder: CapHolder): Promise<CapsView> {
    const caps = await this.caps.of(holder);
    return { ...caps, version: capsVersion(caps) };
  }
}
