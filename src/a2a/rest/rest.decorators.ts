import { applyDecorators, HttpCode, type Type } from '@nestjs/common';
import {
  ApiBody,
  ApiDefaultResponse,
  ApiExtraModels,
  ApiHeader,
  ApiOperation,
  ApiParam,
  ApiResponse,
  ApiTags,
  getSchemaPath,
} from '@nestjs/swagger';
import { ApiError, ErrorResponse } from '../../http/error.schema.js';
import { SendMessageDto } from '../requests/send-message.dto.js';
import { A2A_TYPE, JSON_TYPE } from './rest.binding.js';
import { StreamResponseSchema } from './schemas/task.schema.js';

/** Documents what a route answers with. */
export function ApiResult(
  type: Type,
  description: string,
  mediaTypes: string[] = [JSON_TYPE, A2A_TYPE],
): MethodDecorator {
  const schema = { $ref: getSchemaPath(type) };
  const content = Object.fromEntries(mediaTypes.map((mediaType) => [mediaType, { schema }]));
  return applyDecorators(
    HttpCode(200),
    ApiExtraModels(type),
    ApiResponse({ status: 200, description, content }),
  );
}

/** Documents a route that answers with Server-Sent Events. */
export function ApiEventStream(): MethodDecorator {
  const description = 'Server-Sent Events. The `data` of each has this schema.';
  return ApiResult(StreamResponseSchema, description, ['text/event-stream']);
}

/** Documents a route that acts on one task, with the parameters in its path. */
export function ApiTaskRoute(tag: string, ...parameters: string[]): MethodDecorator {
  return applyDecorators(
    ApiTags(tag),
    ...parameters.map((name) => ApiParam({ name, type: String })),
    ApiError('TASK_NOT_FOUND', 'No such task, or it belongs to someone else.'),
  );
}

export function ApiMessage(): MethodDecorator {
  return applyDecorators(
    ApiTaskRoute('Messages'),
    ApiBody({ type: SendMessageDto }),
    ApiError(
      'ALREADY_RUNNING',
      'The skill allows one live task for this subject, and there is one.',
    ),
    ApiDefaultResponse({
      type: ErrorResponse,
      description: "A skill's own refusal, with the status and the reason that it chose.",
    }),
  );
}

export function ApiSubscription(): MethodDecorator {
  return applyDecorators(
    ApiOperation({
      summary: 'Follow a task',
      description: 'First the task as it is, then each change until it ends.',
    }),
    ApiHeader({
      name: 'Last-Event-ID',
      description: 'Resumes a stream: first the task as of this event, then the ones after it.',
    }),
    ApiTaskRoute('Tasks', 'id'),
    ApiEventStream(),
  );
}
