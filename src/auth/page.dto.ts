import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Matches } from 'class-validator';
import { MAX_PAGE_SIZE } from '../protocol/limits.js';
import { IsWhole } from './number-rules.js';
import { OptionalProperty } from './optional.decorators.js';

export class PageSizeDto {
  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: MAX_PAGE_SIZE, default: 50 })
  @IsWhole(1, MAX_PAGE_SIZE)
  pageSize: number = 50;
}

/** An optional `pageToken` of this form. */
export function IsPageToken(form: RegExp): PropertyDecorator {
  return applyDecorators(
    OptionalProperty({ description: 'The `nextPageToken` of the page before.' }),
    Matches(form, { message: 'must be the nextPageToken of an earlier page' }),
  );
}

export class PageView {
  @ApiProperty({ description: 'Empty on the last page.', example: '' })
  nextPageToken!: string;
}
