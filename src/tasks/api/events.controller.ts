import { HttpCode } from '@nestjs/common';
import { ApiAcceptedResponse } from '@nestjs/swagger';
import type { Caller } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../auth/route.decorators.js';
import { ApiError } from '../../http/error.schema.js';
import { ValidBody } from '../../http/valid-input.decorators.js';
import { parseExternalEvent } from '../../skills/external-events.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { PostedEventDto, PostEventDto } from '../waits/events.dto.js';
import { TaskEvents } from '../waits/task-events.js';

@ManagementController('events', 'Events and waits')
export class EventsController {
  constructor(
    private readonly events: TaskEvents,
    private readonly skills: SkillRegistry,
  ) {}

  @Operation('POST', 'Tell waiting tasks that something has happened', 'postEvent')
  @HttpCode(202)
  @Scopes('events:write')
  @Described(
    "Needs `events:write`. It reaches the account's tasks that wait for this type and key, " +
      'now or later. A test key reaches only test tasks.',
  )
  @ApiAcceptedResponse({ type: PostedEventDto, description: 'The event is stored.' })
  @ApiError('CONFLICT', 'The id belongs to an event with other content.')
  async post(
    @CurrentCaller() { accountId, test }: Caller,
    @ValidBody(PostEventDto) { type, key, id, payload }: PostEventDto,
  ): Promise<PostedEventDto> {
    const checked = await parseExternalEvent(this.skills.all(), type, payload);
    return this.events.emit({ accountId, test, type, key, id: id ?? undefined, payload: checked });
  }
}
