import { Get, Param, Post } from '@nestjs/common';
import { toPage } from '../../accounts/page.js';
import { labelOf, type Member } from '../../auth/members/member.js';
import { MEMBER_ID, MembersService } from '../../auth/members/members.service.js';
import { type CapHolder, SpendCaps } from '../../credits/spend-caps.js';
import { fullNameOf, Spenders } from '../../credits/spenders.js';
import { badge, card, nextPage } from '../kit/components.js';
import { type Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { type Content, html, type Html, withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { page, type PageResult, redirect } from '../kit/page.js';
import { capFigures, CAPS_PATH, capsForm, capsTable, type NamedHolder } from './caps.views.js';
import { credentialLink } from './credential-name.js';
import { readCapsChange } from './limit-field.js';
import { pageRequest } from './page-request.js';

const OF_MEMBER = "A member's caps cover all the apps that they connect, now or later, and Try it.";
const OF_KEY = 'A key also spends under the caps of the key that made it.';

/** A holder, with what its page says about it. */
interface DescribedHolder extends CapHolder {
  readonly name: string;
  readonly lead: Content;
}

@ConsoleController('credits/caps')
export class CapsPageController {
  constructor(
    private readonly caps: SpendCaps,
    private readonly spenders: Spenders,
    private readonly members: MembersService,
  ) {}

  @Get()
  async list(@CurrentMember() viewer: Member, @QueryFields() query: Fields): Promise<PageResult> {
    const { accountId } = viewer;
    const account = await this.caps.of({ accountId, id: accountId });
    const { pageSize, pageToken } = pageRequest(query, 'members');
    const members = toPage(await this.members.list(accountId, pageSize + 1, pageToken), pageSize);
    const people = members.items.map((member) => ({ id: member.id, name: labelOf(member) }));
    const spenders = await this.spenders.page(accountId, pageRequest(query, 'after'));
    const known = new Map(spenders.items.map((each) => [each.id, each]));
    const credentials = spenders.items.map((each) => ({
      id: each.id,
      name: fullNameOf(each),
      shown: [credentialLink(known, each.id), each.revoked && html`<small>Its caps remain</small>`],
    }));
    const more = (name: string, token: string): Content =>
      nextPage(token && withQuery(CAPS_PATH, { [name]: token }), 'More');
    return page({
      title: 'Spend caps',
      lead: 'Charges and open reservations count against them. Days and months are in UTC.',
      body: [
        capFigures(account),
        viewer.role === 'owner' && card({ title: "The account's caps", body: capsForm(account) }),
        card({
          title: 'Keys and apps',
          body: [
            html`<p class="muted">${OF_KEY}</p>`,
            await this.table(viewer, credentials),
            more('after', spenders.nextPageToken),
          ],
        }),
        card({
          title: 'Members',
          body: [
            html`<p class="muted">${OF_MEMBER}</p>`,
            await this.table(viewer, people),
            more('members', members.nextPageToken),
          ],
        }),
      ],
    });
  }

  @Get(':id')
  @Roles('owner')
  async edit(@CurrentMember() { accountId }: Member, @Param('id') id: string): Promise<PageResult> {
    return this.editor(await this.holder(accountId, id));
  }

  @Post(':id')
  @Roles('owner')
  async save(
    @CurrentMember() member: Member,
    @Param('id') id: string,
    @FormFields() fields: Fields,
  ): Promise<PageResult> {
    const holder = await this.holder(member.accountId, id);
    try {
      await this.caps.set(holder, readCapsChange(fields), member);
    } catch (error) {
      return this.editor(holder, formProblem(error));
    }
    return redirect(CAPS_PATH, 'The caps are saved.');
  }

  private async table({ accountId, role }: Member, holders: NamedHolder[]): Promise<Html> {
    const ids = holders.map(({ id }) => id);
    const caps = await this.caps.withUse(accountId, ids);
    const rows = holders.map((holder, index) => ({ ...holder, ...caps[index]! }));
    return capsTable(rows, role === 'owner');
  }

  /** It shows the caps as they are, never what was typed, so that a second press undoes nothing. */
  private async editor(holder: DescribedHolder, problem?: FormProblem): Promise<PageResult> {
    const caps = await this.caps.of(holder);
    return formPage(problem, {
      title: `Caps of ${holder.name}`,
      lead: holder.lead,
      body: [capFigures(caps), card({ body: capsForm(caps) })],
    });
  }

  private async holder(accountId: string, id: string): Promise<DescribedHolder> {
    if (id === accountId)
      return { accountId, id, name: 'the account', lead: 'They bind everything that it spends.' };
    if (MEMBER_ID.test(id)) {
      const name = labelOf(await this.members.get(accountId, id));
      return { accountId, id, name, lead: OF_MEMBER };
    }
    const spender = await this.spenders.get(accountId, id);
    const { memberId, revoked } = spender;
    const name = fullNameOf(spender);
    const scope = memberId
      ? html`They stay if it is revoked and connected again. To limit the member's other apps too,
          <a href="${CAPS_PATH}/${memberId}">cap the member</a>.`
      : 'They also bind the keys that it makes.';
    return { accountId, id, name, lead: [revoked && [badge('Revoked'), ' '], scope] };
  }
}
