import { Header, Param } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { AccountSummary } from '../../accounts/account-summary.js';
import { AccountsService } from '../../accounts/accounts.service.js';
import { toPage } from '../../accounts/page.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import type { Caller } from '../caller.js';
import { KeyIssuer } from '../keys/key-issuer.js';
import { auditActor, requireLive } from '../members/member.js';
import { Needs, NeedsOperator, Operation } from '../operation.decorators.js';
import { CurrentCaller, ManagementController } from '../route.decorators.js';
import { STALE_VERSION } from '../version.dto.js';
import {
  AccountPageView,
  AccountView,
  CreateAccountDto,
  CreatedAccountView,
  ListAccountsDto,
  OwnAccountView,
  UpdateAccountDto,
} from './account.dto.js';

@ManagementController('', 'Accounts')
export class AccountsController {
  constructor(
    private readonly accounts: AccountsService,
    private readonly summary: AccountSummary,
    private readonly issuer: KeyIssuer,
  ) {}

  @Operation('GET account', "Get the caller's account", 'getAccount')
  @Needs('account:read')
  @ApiOkResponse({ type: OwnAccountView, description: 'The account, with its credits.' })
  async get(@CurrentCaller() { accountId }: Caller): Promise<AccountView> {
    const account = new AccountView(await this.accounts.get(accountId));
    return { ...account, ...(await this.summary.of(accountId)) };
  }

  @Operation('POST accounts', 'Create an account', 'createAccount')
  @NeedsOperator(
    'operator:write',
    "The account's first key has the calling key's limits, and is no operator.",
  )
  @Header('Cache-Control', 'no-store')
  @ApiCreatedResponse({ type: CreatedAccountView, description: 'The account and its first key.' })
  async create(
    @CurrentCaller() caller: Caller,
    @ValidBody(CreateAccountDto) { name, ...request }: CreateAccountDto,
  ): Promise<CreatedAccountView> {
    // An owner can make live keys, which a test key may not get.
    if (request.ownerEmail) requireLive(caller);
    return new CreatedAccountView(await this.issuer.createAccount(caller, name, request));
  }

  @Operation('GET accounts', 'List the accounts', 'listAccounts')
  @NeedsOperator('operator:read', 'Oldest first.')
  @ApiOkResponse({ type: AccountPageView, description: 'One page.' })
  async list(
    @ValidQuery(ListAccountsDto) { pageSize, pageToken }: ListAccountsDto,
  ): Promise<AccountPageView> {
    const found = await this.accounts.list(pageSize + 1, pageToken);
    const { items, nextPageToken } = toPage(found, pageSize);
    return { accounts: items.map((account) => new AccountView(account)), nextPageToken };
  }

  @Operation('PATCH accounts/:id', 'Change, pause or restrict an account', 'updateAccount')
  @NeedsOperator('operator:write', 'It holds on every replica within two seconds.')
  @ApiOkResponse({ type: AccountView, description: 'The account.' })
  @ApiError('NOT_FOUND', 'There is no such account.')
  @ApiError('CONFLICT', STALE_VERSION)
  async update(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @ValidBody(UpdateAccountDto) changes: UpdateAccountDto,
  ): Promise<AccountView> {
    requireLive(caller);
    return new AccountView(await this.accounts.update(id, changes, auditActor(caller)));
  }
}
