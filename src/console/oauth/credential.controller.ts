import { Get, Param } from '@nestjs/common';
import { isKey } from '../../auth/caller.js';
import type { Member } from '../../auth/members/member.js';
import { SpendCaps } from '../../credits/spend-caps.js';
import { fullNameOf, Spenders } from '../../credits/spenders.js';
import { capFigures, CAPS_PATH } from '../credits/caps.views.js';
import { badge, card, facts, linkButton, row } from '../kit/components.js';
import { html, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember } from '../kit/page.decorators.js';
import { page, type PageResult } from '../kit/page.js';
import { WaitingTasks } from '../tokens/waiting-tasks.js';

/** Where the name of a key or an app leads, from any page and also once it is revoked. */
@ConsoleController('credentials')
export class CredentialPageController {
  constructor(
    private readonly spenders: Spenders,
    private readonly caps: SpendCaps,
    private readonly waiting: WaitingTasks,
  ) {}

  @Get(':id')
  async show(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    const { accountId, role } = member;
    const spender = await this.spenders.get(accountId, id);
    const caps = await this.caps.of({ accountId, id });
    const waitingUnder = await this.waiting.viewFor(member);
    const details = facts({
      'Acts for': spender.person ?? undefined,
      'Unfinished tasks': waitingUnder(id),
      Id: html`<code>${id}</code>`,
    });
    const links = row(
      linkButton('Its tasks', withQuery('/console/tasks', { caller: id })),
      role !== 'member' && linkButton('Its audit log', withQuery('/console/audit', { who: id })),
      role === 'owner' && linkButton('Set caps', `${CAPS_PATH}/${id}`),
    );
    return page({
      title: fullNameOf(spender),
      lead: [isKey(id) ? 'An API key' : 'An app', spender.revoked && [' ', badge('Revoked')]],
      actions: linkButton('API tokens', '/console/tokens'),
      body: [
        card({ body: [details, links] }),
        card({ title: 'Credits against its caps', body: capFigures(caps) }),
      ],
    });
  }
}
