import { applyDecorators, HttpCode, Req } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Request } from 'express';
import { type Caller, hasScope } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import { CurrentCaller, ManagementController, Scopes } from '../../auth/route.decorators.js';
import { requireScope } from '../../auth/scopes.js';
import { ValidBody, ValidQuery } from '../../http/valid-input.decorators.js';
import { invalidParams } from '../../protocol/errors.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { type BulkAction, BulkActions } from '../control/bulk-actions.js';
import { TaskFinder } from '../store/task-finder.js';
import { TaskSummaries } from '../store/task-summaries.js';
import { TaskCountView, TaskEntry, TaskEntryPage } from './task-entry.dto.js';
import { FindTasksQuery, TaskActionDto } from './task-filter.dto.js';
import { operatesServer, toActionSearch, toSearch } from './task-search.js';

/** How long a search goes on to fill a page, before it gives what it has. */
const SEARCH_MS = 1000;

const REACH =
  "A live operator key reaches every account's tasks, and any other key those that it can read on A2A.";

function Action(action: BulkAction, summary: string): MethodDecorator {
  return applyDecorators(
    Operation(`POST ${action}`, summary, `${action}Tasks`),
    HttpCode(200),
    Scopes('operator:write'),
    Described(`Needs \`operator:write\` and the write scope of the tasks' skills.`, REACH),
    ApiOkResponse({ type: TaskCountView, description: 'It is done.' }),
  );
}

@ManagementController('tasks', 'Tasks')
export class TaskSearchController {
  constructor(
    private readonly finder: TaskFinder,
    private readonly summaries: TaskSummaries,
    private readonly actions: BulkActions,
    private readonly skills: SkillRegistry,
  ) {}

  @Operation('GET', 'Find tasks, newest first', 'findTasks')
  @Scopes('operator:read')
  @Described(`Needs \`operator:read\` and the read scope of the tasks' skills. ${REACH}`)
  @ApiOkResponse({ type: TaskEntryPage, description: 'A page. It can be short and not the last.' })
  async find(
    @CurrentCaller() caller: Caller,
    @ValidQuery(FindTasksQuery) query: FindTasksQuery,
  ): Promise<TaskEntryPage> {
    this.requireSomeSkill(caller, 'read', query.skill);
    const search = toSearch(caller, query);
    const until = performance.now() + SEARCH_MS;
    const ids: string[] = [];
    let before = query.pageToken;
    do {
      const { tasks, next } = await this.finder.find(search, query.pageSize - ids.length, before);
      ids.push(...tasks.map(({ id }) => id));
      before = next;
    } while (before && ids.length < query.pageSize && performance.now() < until);
    const found = await this.summaries.of(ids);
    const tasks = found.map((task) => new TaskEntry(task, operatesServer(caller)));
    return { tasks, nextPageToken: before ?? '' };
  }

  @Action('retry', 'Try stalled tasks now')
  retry(
    @CurrentCaller() caller: Caller,
    @ValidBody(TaskActionDto) body: TaskActionDto,
    @Req() request: Request,
  ): Promise<TaskCountView> {
    return this.act('retry', caller, body, request);
  }

  @Action('fail', 'Give up on stalled tasks, which settle and then fail')
  fail(
    @CurrentCaller() caller: Caller,
    @ValidBody(TaskActionDto) body: TaskActionDto,
    @Req() request: Request,
  ): Promise<TaskCountView> {
    return this.act('fail', caller, body, request);
  }

  @Action('cancel', 'Cancel stalled tasks')
  cancel(
    @CurrentCaller() caller: Caller,
    @ValidBody(TaskActionDto) body: TaskActionDto,
    @Req() request: Request,
  ): Promise<TaskCountView> {
    return this.act('cancel', caller, body, request);
  }

  private async act(
    action: BulkAction,
    caller: Caller,
    body: TaskActionDto,
    { query }: Request,
  ): Promise<TaskCountView> {
    // A filter or a dryRun that was put in the query would otherwise be ignored.
    const [misplaced] = Object.keys(query);
    if (misplaced !== undefined) {
      throw invalidParams({
        field: misplaced.slice(0, 64),
        description: 'belongs in the JSON body',
      });
    }
    this.requireSomeSkill(caller, 'write', body.skill);
    const search = toActionSearch(caller, action, body);
    const count = body.dryRun
      ? this.actions.count(search)
      : this.actions.perform(action, search, caller);
    return { count: await count };
  }

  /** A key that can reach none of these tasks is told so, and not that there are none. */
  private requireSomeSkill(caller: Caller, need: 'read' | 'write', skill?: string): void {
    const skills = this.skills.all().filter(({ id }) => skill === undefined || id === skill);
    const scopes = skills.map(({ scopes }) => scopes[need]);
    if (scopes.length > 0 && !scopes.some((scope) => hasScope(caller, scope))) {
      requireScope(caller, scopes[0]!);
    }
  }
}
