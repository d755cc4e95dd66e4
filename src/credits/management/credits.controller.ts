import { Param, UseGuards } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { AccountsService } from '../../accounts/accounts.service.js';
import type { Caller } from '../../auth/caller.js';
import { BalanceView } from '../../auth/management/account.dto.js';
import { Needs, NeedsOperator, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController } from '../../auth/route.decorators.js';
import { Database } from '../../database/database.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import { LedgerReader } from '../ledger-reader.js';
import { Ledger } from '../ledger.js';
import { Spenders } from '../spenders.js';
import { GrantDto, LedgerQuery, UsageQuery } from './credit-requests.dto.js';
import { CreditsView, LedgerPage, UsageView } from './credit-views.js';
import { LiveKeyGuard } from './live-key.guard.js';

const ID_REUSED = 'An earlier grant with this id had another amount.';

@ManagementController('', 'Credits')
@UseGuards(LiveKeyGuard)
export class CreditsController {
  constructor(
    private readonly database: Database,
    private readonly accounts: AccountsService,
    private readonly ledger: Ledger,
    private readonly reader: LedgerReader,
    private readonly spenders: Spenders,
  ) {}

  @Operation('GET account/credits', 'Read the balance and the price of a credit')
  @Needs('account:read')
  @ApiOkResponse({ type: CreditsView })
  async getCredits(@CurrentCaller() { accountId }: Caller): Promise<CreditsView> {
    const balance = await this.ledger.balance(accountId);
    return { ...balance, price: await this.ledger.priceOf(accountId, 1) };
  }

  @Operation('POST account/credits', "Grant credits to the caller's account")
  @NeedsOperator('operator:write')
  @ApiCreatedResponse({ type: BalanceView, description: 'The balance after the grant.' })
  @ApiError('CONFLICT', ID_REUSED)
  grantCredits(
    @CurrentCaller() caller: Caller,
    @ValidBody(GrantDto) grant: GrantDto,
  ): Promise<BalanceView> {
    return this.grantAccountCredits(caller, caller.accountId, grant);
  }

  @Operation('POST accounts/:accountId/credits', 'Grant credits to any account')
  @NeedsOperator('operator:write')
  @ApiCreatedResponse({ type: BalanceView, description: 'The balance after the grant.' })
  @ApiError('NOT_FOUND', 'No such account.')
  @ApiError('CONFLICT', ID_REUSED)
  async grantAccountCredits(
    @CurrentCaller() caller: Caller,
    @Param('accountId') accountId: string,
    @ValidBody(GrantDto) { amount, ...details }: GrantDto,
  ): Promise<BalanceView> {
    await this.accounts.get(accountId);
    await this.ledger.grant(this.database, accountId, amount, caller, details);
    return this.ledger.balance(accountId);
  }

  @Operation('GET account/ledger', 'List the ledger, newest first')
  @Needs('account:read')
  @ApiOkResponse({ type: LedgerPage })
  async listLedger(
    @CurrentCaller() { accountId }: Caller,
    @ValidQuery(LedgerQuery) query: LedgerQuery,
  ): Promise<LedgerPage> {
    const { items, nextPageToken } = await this.reader.page(accountId, query);
    return { entries: items, nextPageToken };
  }

  @Operation('GET account/usage', 'Read what was charged on each day')
  @Needs('account:read')
  @ApiOkResponse({ type: UsageView })
  @ApiError('NOT_FOUND', 'No such credential.')
  async getUsage(
    @CurrentCaller() { accountId }: Caller,
    @ValidQuery(UsageQuery) query: UsageQuery,
  ): Promise<UsageView> {
    if (query.credentialId) await this.spenders.get(accountId, query.credentialId);
    const days = await this.reader.usage(accountId, query.days, query.credentialId);
    const credits = days.reduce((sum, day) => sum + day.credits, 0);
    return { days, credits, price: await this.ledger.priceOf(accountId, credits) };
  }
}
