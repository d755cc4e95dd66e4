import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsBoolean, IsIn, ValidateIf } from 'class-validator';
import { IsWhole } from '../../auth/number-rules.js';
import { OptionalProperty, OptionalText } from '../../auth/optional.decorators.js';
import { IsPageToken, PageSizeDto } from '../../auth/page.dto.js';
import { IsVersion } from '../../auth/version.dto.js';
import { MAX_CREDITS } from '../../config/credit.options.js';
import { IsId } from '../../http/text-rules.js';
import { APPROVAL_ID, APPROVAL_STATES, type ApprovalState } from '../approval.js';
import { ENTRY_ID } from '../ledger-reader.js';

const MAX_USAGE_DAYS = 366;

function Cap(description: string): PropertyDecorator {
  return applyDecorators(
    OptionalProperty({
      type: 'integer',
      minimum: 0,
      maximum: MAX_CREDITS,
      nullable: true,
      description: `${description} Null removes the cap; left out, it stays as it is.`,
    }),
    IsWhole(0, MAX_CREDITS),
  );
}

@ApiSchema({ name: 'GrantCreditsRequest' })
export class GrantDto {
  @ApiProperty({ type: 'integer', minimum: 1, maximum: MAX_CREDITS, example: 1000 })
  @IsWhole(1, MAX_CREDITS)
  amount!: number;

  @OptionalProperty({
    description: 'A second grant with this id adds nothing, so the request is safe to repeat.',
    example: 'invoice-2041',
  })
  @IsId()
  id?: string;

  @OptionalText({ maxLength: 200, description: 'Shown in the ledger.' })
  note?: string;
}

@ApiSchema({ name: 'SetCapsRequest' })
export class CapsDto {
  @Cap('The most credits for one task.')
  perTask?: number | null;

  @Cap('The most credits in a UTC day.')
  perDay?: number | null;

  @Cap('The most credits in a UTC month.')
  perMonth?: number | null;

  @IsVersion()
  version?: string;
}

@ApiSchema({ name: 'SetApprovalPolicyRequest' })
export class PolicyDto {
  @ApiProperty({
    type: 'integer',
    minimum: 0,
    maximum: MAX_CREDITS,
    nullable: true,
    description: 'A task that reserves more than this waits for an approver. Null holds none.',
    example: 500,
  })
  @ValidateIf(({ threshold }: PolicyDto) => threshold !== null)
  @IsWhole(0, MAX_CREDITS)
  threshold!: number | null;

  @ApiPropertyOptional({
    description: 'Nobody approves their own request. Left out, it stays as it is.',
  })
  @ValidateIf(({ secondPerson }: PolicyDto) => secondPerson !== undefined)
  @IsBoolean()
  secondPerson?: boolean;

  @IsVersion()
  version?: string;
}

export class LedgerQuery extends PageSizeDto {
  @IsPageToken(ENTRY_ID)
  pageToken?: string;
}

export class ApprovalsQuery extends PageSizeDto {
  @IsPageToken(APPROVAL_ID)
  pageToken?: string;

  @OptionalProperty({ enum: APPROVAL_STATES })
  @IsIn(APPROVAL_STATES)
  state?: ApprovalState;
}

export class UsageQuery {
  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: MAX_USAGE_DAYS, default: 30 })
  @IsWhole(1, MAX_USAGE_DAYS)
  days: number = 30;

  @OptionalProperty({ description: 'Counts only this credential and those that it made.' })
  @IsId()
  credentialId?: string;
}
