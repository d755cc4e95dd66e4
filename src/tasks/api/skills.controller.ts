import { HttpCode, Param, UseGuards } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import {
  CurrentCaller,
  ManagementController,
  OperatorOnly,
  Scopes,
} from '../../auth/route.decorators.js';
import { LiveKeyGuard } from '../../credits/management/live-key.guard.js';
import { ApiError } from '../../http/error.schema.js';
import { A2aError } from '../../protocol/errors.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { PausedSkills } from '../scheduling/paused-skills.js';
import { SkillEntry, SkillList } from './skills.dto.js';

@ManagementController('skills', 'Skills')
@UseGuards(LiveKeyGuard)
export class SkillsController {
  constructor(
    private readonly skills: SkillRegistry,
    private readonly paused: PausedSkills,
  ) {}

  @Operation('GET', 'List the skills, with their pauses and limits', 'listSkills')
  @OperatorOnly()
  @Scopes('operator:read')
  @Described('For operators. Hidden skills are included.')
  @ApiOkResponse({ type: SkillList, description: 'By id.' })
  async list(): Promise<SkillList> {
    const pauses = new Map((await this.paused.list()).map(({ id, pausedAt }) => [id, pausedAt]));
    const current = new Map(this.skills.current().map((skill) => [skill.id, skill]));
    const ids = [...new Set([...current.keys(), ...pauses.keys()])].sort();
    const skills = ids.map((id) => ({
      id,
      name: current.get(id)?.name ?? id,
      versions: this.skills
        .all()
        .flatMap((skill) => (skill.id === id ? skill.version : []))
        .sort((a, b) => a - b),
      concurrency: current.get(id)?.concurrency ?? null,
      paused: pauses.has(id),
      pausedAt: pauses.get(id)?.toISOString() ?? null,
    }));
    return { skills };
  }

  @Operation('POST :skill/pause', "Hold a skill's tasks, on every replica", 'pauseSkill')
  @HttpCode(200)
  @OperatorOnly()
  @Scopes('operator:write')
  @Described('For operators. Steps in flight finish. New messages are accepted, and queue.')
  @ApiOkResponse({ type: SkillEntry, description: 'The skill is paused.' })
  @ApiError('NOT_FOUND', 'No such skill.')
  pause(@CurrentCaller() caller: Caller, @Param('skill') id: string): Promise<SkillEntry> {
    return this.set(caller, id, true);
  }

  @Operation('POST :skill/resume', "Let a paused skill's tasks run", 'resumeSkill')
  @HttpCode(200)
  @OperatorOnly()
  @Scopes('operator:write')
  @Described('For operators.')
  @ApiOkResponse({ type: SkillEntry, description: 'The skill is not paused.' })
  @ApiError('NOT_FOUND', 'No such skill.')
  resume(@CurrentCaller() caller: Caller, @Param('skill') id: string): Promise<SkillEntry> {
    return this.set(caller, id, false);
  }

  private async set(caller: Caller, id: string, paused: boolean): Promise<SkillEntry> {
    const { skills } = await this.list();
    const skill = skills.find((each) => each.id === id);
    if (!skill) {
      const known = skills.map((each) => each.id).join(', ');
      throw new A2aError('NOT_FOUND', `There is no such skill. The skills are: ${known}.`);
    }
    await this.paused.set(caller, id, paused);
    return (
      (await this.list()).skills.find((each) => each.id === id) ?? {
        ...skill,
        paused,
        pausedAt: null,
      }
    );
  }
}
