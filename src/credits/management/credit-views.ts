import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { BalanceView } from '../../auth/management/account.dto.js';
import { PageView } from '../../auth/page.dto.js';
import { ApiVersion } from '../../auth/version.dto.js';
import { APPROVAL_STATES, type ApprovalState } from '../approval.js';
import { DailyUsage, LedgerEntry } from '../ledger-reader.js';

@ApiSchema({ name: 'Price' })
export class PriceView {
  @ApiProperty({ description: 'An exact decimal.', example: '0.01' })
  amount!: string;

  @ApiProperty({ example: 'USD' })
  currency!: string;
}

@ApiSchema({ name: 'Credits' })
export class CreditsView extends BalanceView {
  @ApiProperty({ type: PriceView, description: 'The price of one credit.' })
  price!: PriceView;
}

@ApiSchema({ name: 'LedgerPage' })
export class LedgerPage extends PageView {
  @ApiProperty({ type: [LedgerEntry] })
  entries!: LedgerEntry[];
}

@ApiSchema({ name: 'Usage' })
export class UsageView {
  @ApiProperty({ type: [DailyUsage], description: 'Oldest first, ending today.' })
  days!: DailyUsage[];

  @ApiProperty({ type: 'integer', description: 'The sum of the days.' })
  credits!: number;

  @ApiProperty({ type: PriceView, description: "The sum at today's price." })
  price!: PriceView;
}

@ApiSchema({ name: 'SpendCaps' })
export class CapsView {
  @ApiProperty({ description: 'The account, member or credential that has these caps.' })
  holderId!: string;

  @ApiProperty({ type: 'integer', nullable: true })
  perTask!: number | null;

  @ApiProperty({ type: 'integer', nullable: true })
  perDay!: number | null;

  @ApiProperty({ type: 'integer', nullable: true })
  perMonth!: number | null;

  @ApiProperty({ type: 'integer', description: "Today's charges and all open reservations." })
  usedToday!: number;

  @ApiProperty({ type: 'integer', description: "This month's charges and all open reservations." })
  usedThisMonth!: number;

  @ApiVersion()
  version!: string;
}

@ApiSchema({ name: 'ApprovalPolicy' })
export class PolicyView {
  @ApiProperty({ type: 'integer', nullable: true, example: 500 })
  threshold!: number | null;

  @ApiProperty({ description: 'Whether nobody may approve their own request.' })
  secondPerson!: boolean;

  @ApiVersion()
  version!: string;
}

@ApiSchema({ name: 'Approval' })
export class ApprovalView {
  @ApiProperty()
  id!: string;

  @ApiProperty({ enum: APPROVAL_STATES })
  state!: ApprovalState;

  @ApiProperty()
  taskId!: string;

  @ApiProperty()
  credentialId!: string;

  @ApiProperty({ type: String, nullable: true, description: 'The member who asks, if known.' })
  requesterId!: string | null;

  @ApiProperty({ description: 'Whether the member who asks cannot approve it.' })
  secondPerson!: boolean;

  @ApiProperty()
  skill!: string;

  @ApiProperty({
    type: String,
    nullable: true,
    description: "The skill's name for it. Null for a spend.",
  })
  name!: string | null;

  @ApiProperty({ description: 'Whether a test key made the task.' })
  test!: boolean;

  @ApiProperty({
    type: 'integer',
    description: "The task's whole reservation, or 0 if the skill asked.",
  })
  amount!: number;

  @ApiProperty({ description: 'Where a signed-in approver decides.' })
  approveUrl!: string;

  @ApiProperty()
  createdAt!: Date;

  @ApiProperty()
  expiresAt!: Date;

  @ApiProperty({ type: Date, nullable: true })
  closedAt!: Date | null;
}

@ApiSchema({ name: 'ApprovalPage' })
export class ApprovalPage extends PageView {
  @ApiProperty({ type: [ApprovalView] })
  approvals!: ApprovalView[];
}
