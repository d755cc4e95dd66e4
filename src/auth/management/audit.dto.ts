import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { AUDIT_PAGE_TOKEN } from '../../accounts/audit-log.js';
import { IsId } from '../../http/text-rules.js';
import { OptionalProperty } from '../optional.decorators.js';
import { IsPageToken, PageSizeDto, PageView } from '../page.dto.js';

export class ListAuditDto extends PageSizeDto {
  @IsPageToken(AUDIT_PAGE_TOKEN)
  pageToken?: string;

  @OptionalProperty({ description: 'Only events of this kind.', example: 'key.revoked' })
  @IsId()
  action?: string;
}

@ApiSchema({ name: 'AuditActor' })
export class AuditActorView {
  @ApiProperty({ enum: ['member', 'credential', 'system'] })
  kind!: string;

  @ApiPropertyOptional()
  id?: string;

  @ApiPropertyOptional({ example: 'dana@example.com' })
  label?: string;
}

@ApiSchema({ name: 'AuditEntry' })
export class AuditEntryView {
  @ApiProperty({ example: '42' })
  id!: string;

  @ApiProperty({ type: String, format: 'date-time' })
  at!: Date;

  @ApiProperty({ type: AuditActorView })
  actor!: AuditActorView;

  @ApiProperty({ example: 'key.revoked' })
  action!: string;

  @ApiProperty({ type: String, nullable: true, description: 'The id of what it was done to.' })
  target!: string | null;

  @ApiProperty({ type: 'object', additionalProperties: true, nullable: true })
  details!: object | null;
}

@ApiSchema({ name: 'AuditPage' })
export class AuditPageView extends PageView {
  @ApiProperty({ type: [AuditEntryView] })
  entries!: AuditEntryView[];
}
