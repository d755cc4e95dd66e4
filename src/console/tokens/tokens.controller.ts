import { Get, Param, Post } from '@nestjs/common';
import { ApiKeysService } from '../../auth/keys/api-keys.service.js';
import { KeyIssuer, type KeyRequest } from '../../auth/keys/key-issuer.js';
import { CreateKeyDto, toKeyRequest } from '../../auth/keys/key-requests.dto.js';
import type { Member } from '../../auth/members/member.js';
import { MembersService } from '../../auth/members/members.service.js';
import { ScopeCatalogue } from '../../auth/scope-catalogue.js';
import { Clock } from '../../config/clock.js';
import { Spenders } from '../../credits/spenders.js';
import { assertValid } from '../../http/assert-valid.js';
import { toDto } from '../../http/to-dto.js';
import { invalidParams } from '../../protocol/errors.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { credentialLink } from '../credits/credential-name.js';
import { card, emptyState, linkButton, nextPage, table } from '../kit/components.js';
import { ConsoleNav } from '../kit/console-nav.js';
import { Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formProblem } from '../kit/form-errors.js';
import { html, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { page, type PageResult, redirect } from '../kit/page.js';
import { TokenPageSections } from '../kit/token-page-sections.js';
import { TASK_COLUMNS } from '../tasks/task-list.view.js';
import { EXPIRIES, issuedKeyPage, newKeyPage } from './new-key.view.js';
import { keyTable } from './tokens.view.js';
import { WaitingTasks } from './waiting-tasks.js';

const PATH = '/console/tokens';

@ConsoleController('tokens')
export class TokensController {
  constructor(
    private readonly keys: ApiKeysService,
    private readonly members: MembersService,
    private readonly issuer: KeyIssuer,
    private readonly catalogue: ScopeCatalogue,
    private readonly waiting: WaitingTasks,
    private readonly sections: TokenPageSections,
    private readonly clock: Clock,
    private readonly skills: SkillRegistry,
    private readonly spenders: Spenders,
    nav: ConsoleNav,
  ) {
    const covers = ['/console/apps', '/console/credentials'];
    nav.add({ label: 'API tokens', path: PATH, covers, order: 50 });
  }

  @Get()
  async list(@CurrentMember() member: Member, @QueryFields() query: Fields): Promise<PageResult> {
    const { keys, nextPageToken: before } = await this.keys.list(member, {
      pageSize: 50,
      pageToken: query.text('before'),
    });
    const waitingUnder = await this.waiting.viewFor(member);
    const manages = member.role === 'owner';
    const members = await this.members.list(member.accountId);
    const body = [
      keyTable(keys, members, waitingUnder, manages, this.clock.now()),
      nextPage(before && withQuery(PATH, { before })),
    ];
    return page({
      title: 'API tokens',
      lead: 'What can call the agent for this account, and what each has under way.',
      actions: manages && linkButton('New key', `${PATH}/new`, 'primary'),
      body: [card({ title: 'API keys', body }), await this.sections.render(member, waitingUnder)],
    });
  }

  @Get('new')
  @Roles('owner')
  blank(): PageResult {
    const uses = this.skills.selector.fallback?.scopes.uses ?? [];
    const scope = ['tasks:read', 'tasks:write', ...uses];
    return newKeyPage(this.catalogue.all(), new Fields({ scope }));
  }

  @Post()
  @Roles('owner')
  async create(@CurrentMember() member: Member, @FormFields() fields: Fields): Promise<PageResult> {
    try {
      const request = this.read(fields);
      return issuedKeyPage(await this.issuer.createKey(member, member.accountId, request));
    } catch (error) {
      return newKeyPage(this.catalogue.all(), fields, formProblem(error));
    }
  }

  @Post(':id/rotate')
  @Roles('owner')
  async rotate(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    return issuedKeyPage(await this.keys.rotate(member, id));
  }

  @Post(':id/revoke')
  @Roles('owner')
  async revoke(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    const { name } = await this.keys.revoke(member, id);
    return redirect(PATH, `"${name}" is revoked.`);
  }

  @Get('waiting')
  async waitingUnder(
    @CurrentMember() member: Member,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const credential = query.text('credential');
    const known = await this.spenders.byId(member.accountId, [credential]);
    const tasks = await this.waiting.under(member.accountId, credential);
    const waitingUnder = await this.waiting.viewFor(member);
    return page({
      title: 'Unfinished tasks',
      lead: html`Up to 100 of those started by ${credentialLink(known, credential)}`,
      actions: tasks.length > 0 && waitingUnder(credential),
      body: card({ body: table(tasks, TASK_COLUMNS, emptyState('Nothing is waiting')) }),
    });
  }

  @Post('stop')
  @Roles('owner', 'approver')
  async stop(@CurrentMember() member: Member, @FormFields() fields: Fields): Promise<PageResult> {
    await this.waiting.stop(member, fields.text('credential'));
    return redirect(PATH, 'Its unfinished tasks are being canceled.');
  }

  private read(fields: Fields): KeyRequest {
    const scopes = fields.all('scope');
    if (scopes.length === 0) {
      throw invalidParams({ field: 'scopes', description: 'choose at least one' });
    }
    const choices = EXPIRIES.map(([days]) => days);
    const days = Number(fields.oneOf('days', choices));
    const input = {
      name: fields.text('name'),
      scopes,
      test: fields.text('test') !== '',
      rateLimit: fields.text('rateLimit') ? Number(fields.text('rateLimit')) : undefined,
      expiresAt: days ? new Date(this.clock.now() + days * 86_400_000).toISOString() : undefined,
    };
    assertValid(toDto(CreateKeyDto, input, 'body'));
    return toKeyRequest(input);
  }
}
