import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import type { ListTasksResponse } from '../../../protocol/operations.js';
import {
  type Artifact,
  type Metadata,
  type Task,
  TASK_STATES,
  type TaskArtifactUpdateEvent,
  type TaskState,
  type TaskStatus,
  type TaskStatusUpdateEvent,
} from '../../../protocol/task.js';
import { PushConfigDto } from '../../../push/management/push-config.dto.js';
import { MessageDto } from '../../requests/message.dto.js';
import { ApiMetadata, PartSchema } from '../../requests/part.schema.js';

@ApiSchema({ name: 'Artifact', description: 'A result of a task.' })
class ArtifactSchema implements Artifact {
  @ApiProperty() artifactId!: string;
  @ApiPropertyOptional({ example: 'Reply' }) name?: string;
  @ApiPropertyOptional() description?: string;
  @ApiProperty({ type: [PartSchema], example: [{ text: 'Done.' }] }) parts!: PartSchema[];
  @ApiMetadata() metadata?: Metadata;
  @ApiPropertyOptional({ type: [String] }) extensions?: string[];
}

@ApiSchema({ name: 'TaskStatus', description: 'The state, and what the agent last said.' })
class TaskStatusSchema implements TaskStatus {
  @ApiProperty({ enum: TASK_STATES, enumName: 'TaskState' }) state!: TaskState;
  @ApiPropertyOptional() message?: MessageDto;
  @ApiProperty({ format: 'date-time' }) timestamp!: string;
}

/** An A2A task, for describing a route's answer in Swagger. */
@ApiSchema({ name: 'Task', description: 'A unit of work.' })
export class TaskSchema implements Task {
  @ApiProperty() id!: string;
  @ApiProperty() contextId!: string;
  @ApiProperty() status!: TaskStatusSchema;
  @ApiPropertyOptional({ type: [ArtifactSchema] }) artifacts?: ArtifactSchema[];
  @ApiPropertyOptional({ type: [MessageDto] }) history?: MessageDto[];
  @ApiMetadata() metadata?: Metadata;
}

class TaskEventSchema {
  @ApiProperty() taskId!: string;
  @ApiProperty() contextId!: string;
}

@ApiSchema({ name: 'TaskStatusUpdateEvent', description: 'A change of status or metadata.' })
class StatusUpdateSchema extends TaskEventSchema implements TaskStatusUpdateEvent {
  @ApiProperty() status!: TaskStatusSchema;
  @ApiMetadata() metadata?: Metadata;
}

@ApiSchema({ name: 'TaskArtifactUpdateEvent', description: 'An artifact, or a chunk of one.' })
class ArtifactUpdateSchema extends TaskEventSchema implements TaskArtifactUpdateEvent {
  @ApiProperty() artifact!: ArtifactSchema;

  @ApiPropertyOptional({ description: 'The parts follow the earlier ones of this artifact.' })
  append?: boolean;

  @ApiPropertyOptional() lastChunk?: boolean;
}

@ApiSchema({ name: 'SendMessageResponse', description: 'Exactly one member is set.' })
export class SendMessageResponseSchema {
  @ApiPropertyOptional() task?: TaskSchema;
  @ApiPropertyOptional() message?: MessageDto;
}

@ApiSchema({ name: 'StreamResponse', description: 'Exactly one member is set.' })
export class StreamResponseSchema extends SendMessageResponseSchema {
  @ApiPropertyOptional() statusUpdate?: StatusUpdateSchema;
  @ApiPropertyOptional() artifactUpdate?: ArtifactUpdateSchema;
}

@ApiSchema({ name: 'ListTasksResponse' })
export class ListTasksResponseSchema implements ListTasksResponse {
  @ApiProperty({ type: [TaskSchema] }) tasks!: TaskSchema[];
  @ApiProperty({ description: 'Empty on the last page.' }) nextPageToken!: string;
  @ApiProperty({ type: 'integer' }) pageSize!: number;
  @ApiProperty({ type: 'integer', description: 'The matches on all pages.' }) totalSize!: number;
}

@ApiSchema({ name: 'ListTaskPushNotificationConfigsResponse' })
export class ListPushConfigsResponseSchema {
  @ApiProperty({ type: [PushConfigDto] }) configs!: PushConfigDto[];
  @ApiProperty({ description: 'Always empty.', example: '' }) nextPageToken!: string;
}

@ApiSchema({ name: 'Empty' })
export class EmptySchema {}
