import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ArrayMaxSize, IsArray, IsBoolean, IsISO8601, IsRFC3339 } from 'class-validator';
import { MAX_RATE_LIMIT } from '../../config/access.options.js';
import { IsId, IsText } from '../../http/text-rules.js';
import { IsWhole } from '../number-rules.js';
import { OptionalProperty } from '../optional.decorators.js';
import { IsPageToken, PageSizeDto } from '../page.dto.js';
import { KEY_ID } from './api-key.entity.js';
import type { KeyRequest } from './key-issuer.js';

export const MAX_NAME_LENGTH = 200;

const TIME = { message: 'must be a time such as 2030-01-31T12:00:00Z' };

// Rules run from the bottom up and stop at the first failure, so the type's rule comes last.
@ApiSchema({ name: 'CreateKeyRequest' })
export class CreateKeyDto {
  @ApiProperty({ maxLength: MAX_NAME_LENGTH, example: 'Billing service' })
  @IsText(MAX_NAME_LENGTH)
  name!: string;

  @OptionalProperty({
    type: [String],
    description: "The default is the calling key's scopes.",
    example: ['tasks:read', 'tasks:write'],
  })
  @IsId({ each: true })
  @ArrayMaxSize(200)
  @IsArray()
  scopes?: string[];

  @OptionalProperty({
    description: "A test key works only with test tasks. The default is the calling key's mode.",
    example: false,
  })
  @IsBoolean()
  test?: boolean;

  @OptionalProperty({ description: 'Only an operator may ask for it.', default: false })
  @IsBoolean()
  operator?: boolean;

  @OptionalProperty({
    type: 'integer',
    minimum: 1,
    description: "Calls a minute. The default is the calling key's limit.",
    example: 60,
  })
  @IsWhole(1, MAX_RATE_LIMIT)
  rateLimit?: number;

  @OptionalProperty({
    format: 'date-time',
    description: "The default is the calling key's expiry.",
    example: '2040-01-31T12:00:00Z',
  })
  @IsISO8601({ strict: true }, TIME)
  @IsRFC3339(TIME)
  expiresAt?: string;
}

export function toKeyRequest(dto: CreateKeyDto): KeyRequest {
  return { ...dto, expiresAt: dto.expiresAt ? new Date(dto.expiresAt) : null };
}

export class ListKeysDto extends PageSizeDto {
  @IsPageToken(KEY_ID)
  pageToken?: string;
}
