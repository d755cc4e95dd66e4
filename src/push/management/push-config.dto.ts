import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsString, ValidateNested } from 'class-validator';
import { OptionalProperty, OptionalText } from '../../auth/optional.decorators.js';
import { MAX_ID_LENGTH } from '../../protocol/limits.js';
import type { TaskPushNotificationConfig } from '../../protocol/operations.js';

@ApiSchema({ name: 'AuthenticationInfo', description: "Each delivery's `Authorization` header." })
export class AuthenticationDto {
  @ApiProperty({ example: 'Bearer' })
  @IsString()
  scheme!: string;

  @OptionalProperty({ writeOnly: true, description: 'Stored encrypted, and never read back.' })
  @IsString()
  credentials?: string;
}

@ApiSchema({ name: 'TaskPushNotificationConfig', description: 'A webhook on a task.' })
export class PushConfigDto implements TaskPushNotificationConfig {
  @OptionalText({ maxLength: MAX_ID_LENGTH, description: 'Left out, one is made.' })
  id?: string;

  @ApiPropertyOptional({ type: String, readOnly: true })
  taskId?: string;

  @ApiProperty({ example: 'https://example.com/hooks/a2a' })
  @IsString()
  url!: string;

  @OptionalProperty({
    description: 'Sent with, and signs, each delivery. Left out, one is made.',
  })
  @IsString()
  token?: string;

  @OptionalProperty({ type: AuthenticationDto })
  @ValidateNested()
  authentication?: AuthenticationDto;
}

@ApiSchema({ name: 'PushConfigList' })
export class PushConfigList {
  @ApiProperty({ type: [PushConfigDto] })
  configs!: PushConfigDto[];
}
