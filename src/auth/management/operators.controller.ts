import { Param } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Database } from '../../database/database.js';
import { ApiError } from '../../http/error.schema.js';
import { A2aError } from '../../protocol/errors.js';
import type { Caller } from '../caller.js';
import { KeyAuthority } from '../keys/key-authority.js';
import { NO_SUCH_MEMBER } from '../members/members.service.js';
import { Operators } from '../members/operators.js';
import { NeedsOperator, Operation } from '../operation.decorators.js';
import { CurrentCaller, ManagementController } from '../route.decorators.js';
import { MemberView } from './member.dto.js';

const KEY = 'The key must be live, have no list of scopes, and not expire.';

@ManagementController('members/:id/operator', 'Members')
export class OperatorsController {
  constructor(
    private readonly operators: Operators,
    private readonly authority: KeyAuthority,
    private readonly database: Database,
  ) {}

  @Operation(
    'PUT',
    "Let a member see and repair every account's tasks in the console",
    'grantOperator',
  )
  @NeedsOperator('operator:write', KEY)
  @ApiOkResponse({ type: MemberView, description: 'The member is an operator.' })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  grant(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<MemberView> {
    return this.set(caller, id, true);
  }

  @Operation('DELETE', "End a member's time as an operator", 'revokeOperator')
  @NeedsOperator('operator:write', KEY)
  @ApiOkResponse({ type: MemberView, description: 'The member is no operator.' })
  @ApiError('NOT_FOUND', NO_SUCH_MEMBER)
  revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<MemberView> {
    return this.set(caller, id, false);
  }

  /** A member's grant has no scopes and no end, and a key hands on no more than it holds. */
  private async set(caller: Caller, id: string, operator: boolean): Promise<MemberView> {
    const held = await this.database.ormTransaction((manager) =>
      this.authority.grantOf(manager, caller),
    );
    if (held.test || held.scopes || held.expiresAt) throw new A2aError('FORBIDDEN', KEY);
    return new MemberView(await this.operators.set(caller, id, operator));
  }
}
