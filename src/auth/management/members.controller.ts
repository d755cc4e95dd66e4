import { Header, HttpCode, Param } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { toPage } from '../../accounts/page.js';
import { Database } from '../../database/database.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import type { Caller } from '../caller.js';
import { requireLive } from '../members/member.js';
import { MembersService, NO_SUCH_MEMBER } from '../members/members.service.js';
import { Described, Needs, Operation } from '../operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../route.decorators.js';
import {
  MadeCredentialsView,
  MadeCredentialView,
  RemovalView,
  RemoveMemberDto,
  toChoices,
} from './member-removal.dto.js';
import { MemberRemoval } from './member-removal.js';
import { AddMemberDto, ListMembersDto, MemberPageView, MemberView } from './member.dto.js';

/** No route gives a link or changes a role: an owner could later promote whoever a key let in. */
@ManagementController('members', 'Members')
export class MembersController {
  constructor(
    private readonly members: MembersService,
    private readonly removal: MemberRemoval,
    private readonly database: Database,
  ) {}

  @Operation('GET', "List the account's members", 'listMembers')
  @Needs('members:read', 'Oldest first.')
  @ApiOkResponse({ type: MemberPageView, description: 'One page.' })
  async list(
    @CurrentCaller() { accountId }: Caller,
    @ValidQuery(ListMembersDto) { pageSize, pageToken }: ListMembersDto,
  ): Promise<MemberPageView> {
    const found = await this.members.list(accountId, pageSize + 1, pageToken);
    const { items, nextPageToken } = toPage(found, pageSize);
    return { members: items.map((member) => new MemberView(member)), nextPageToken };
  }

  @Operation('POST', 'Add a member', 'addMember')
  @Needs('members:write', 'They can sign in once an owner has made them a link in the console.')
  @ApiCreatedResponse({ type: MemberView, description: 'The member.' })
  @ApiError('CONFLICT', 'The account has a member with that address.')
  async add(
    @CurrentCaller() caller: Caller,
    @ValidBody(AddMemberDto) { email, name, role }: AddMemberDto,
  ): Promise<MemberView> {
    const person = { accountId: caller.accountId, email, name, role: role ?? 'member' };
    return new MemberView(
      await this.database.transaction((tx) => this.members.add(tx, caller, person)),
    );
  }

  @Operation(
    'GET :id/credentials',
    'List the keys and service accounts that a member made or rotated',
    'listMemberCredentials',
  )
  @Scopes('members:read', 'apps:read')
  @Described('Needs `members:read` and `apps:read`. Only those that still work are listed.')
  @ApiOkResponse({ type: MadeCredentialsView, description: 'All of them.' })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  async listCredentials(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<MadeCredentialsView> {
    requireLive(caller);
    const made = await this.removal.credentialsOf(await this.members.get(caller.accountId, id));
    return { credentials: made.map((credential) => new MadeCredentialView(credential)) };
  }

  @Operation(
    'POST :id/remove',
    'Remove a member, and rotate, revoke or keep each of their credentials',
    'removeMemberWithCredentials',
  )
  @HttpCode(200)
  @Scopes('members:write')
  @Described('Needs `members:write`, and `apps:write` to rotate or revoke.')
  @Header('Cache-Control', 'no-store')
  @ApiOkResponse({ type: RemovalView, description: 'The new secrets.' })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  @ApiError('CONFLICT', 'A credential has no choice. The metadata names it.')
  async removeWithCredentials(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @ValidBody(RemoveMemberDto) body: RemoveMemberDto,
  ): Promise<RemovalView> {
    const { rotated } = await this.removal.remove(caller, id, toChoices(body));
    return { rotated: rotated.map(({ credential, secret }) => ({ id: credential.id, secret })) };
  }

  @Operation('DELETE :id', 'Remove a member', 'removeMember')
  @HttpCode(204)
  @Needs('members:write', 'Only a signed-in owner removes an owner or an approver.')
  @ApiNoContentResponse({ description: 'The member is removed and signed out.' })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  @ApiError('CONFLICT', 'They have credentials. Use `POST /v1/members/{id}/remove`.')
  async remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    await this.removal.remove(caller, id);
  }
}
