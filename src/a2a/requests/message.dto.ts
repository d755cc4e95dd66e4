import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ArrayNotEmpty, IsArray, IsIn, IsObject, IsOptional } from 'class-validator';
import { OptionalProperty, OptionalText } from '../../auth/optional.decorators.js';
import { IsId } from '../../http/text-rules.js';
import { MAX_ID_LENGTH } from '../../protocol/limits.js';
import type { Message, Metadata, Part, Role } from '../../protocol/task.js';
import { decodePart } from './part.decoder.js';
import { ApiMetadata, PartSchema } from './part.schema.js';
import { assignDefined, field, type JsonObject, toEnum, toList } from './proto-json.js';
import { IsStringList } from './rules.decorators.js';

const ROLES: Role[] = ['ROLE_USER', 'ROLE_AGENT'];

@ApiSchema({ name: 'Message', description: 'One turn of a conversation.' })
export class MessageDto implements Message {
  @ApiProperty({
    maxLength: MAX_ID_LENGTH,
    description: 'Also the idempotency key: the same message again gives the same task.',
  })
  @IsId()
  messageId!: string;

  @OptionalText({
    maxLength: MAX_ID_LENGTH,
    description: 'The conversation. Left out, a new one is made.',
  })
  contextId?: string;

  @OptionalText({
    maxLength: MAX_ID_LENGTH,
    description: 'The task whose question this message answers.',
  })
  taskId?: string;

  @ApiProperty({ enum: ROLES, enumName: 'Role' })
  @IsIn(ROLES, { message: 'must be ROLE_USER or ROLE_AGENT (in A2A 0.3, user or agent)' })
  role!: Role;

  @ApiProperty({ type: [PartSchema], minItems: 1, example: [{ text: 'Hello' }] })
  @ArrayNotEmpty({ message: 'must be a list of at least one part' })
  parts!: Part[];

  @ApiMetadata('`skill` picks the skill. With the data parts laid over it, it is the skill input.')
  @IsOptional()
  @IsObject()
  metadata?: Metadata;

  @OptionalProperty({ type: [String], description: 'The URIs of the extensions it uses.' })
  @IsStringList()
  extensions?: string[];

  @OptionalProperty({ type: [String], description: 'Earlier tasks for the skill to read.' })
  @IsId({ each: true })
  @IsArray()
  referenceTaskIds?: string[];
}

export function toMessageDto(source: JsonObject): MessageDto {
  const { parts } = source;
  return assignDefined(new MessageDto(), {
    messageId: field(source, 'messageId', 'message_id'),
    contextId: field(source, 'contextId', 'context_id'),
    taskId: field(source, 'taskId', 'task_id'),
    role: toEnum(field(source, 'role'), ROLES, 'ROLE_UNSPECIFIED'),
    parts: Array.isArray(parts)
      ? parts.map((part, index) => decodePart(part, `message.parts[${index}]`))
      : undefined,
    metadata: field(source, 'metadata'),
    extensions: toList(field(source, 'extensions')),
    referenceTaskIds: toList(field(source, 'referenceTaskIds', 'reference_task_ids')),
  });
}
