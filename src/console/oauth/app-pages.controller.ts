import { Get, Param, Post } from '@nestjs/common';
import { MAX_NAME_LENGTH } from '../../auth/keys/key-requests.dto.js';
import type { Member } from '../../auth/members/member.js';
import { CreateServiceAccountDto } from '../../auth/oauth/apps/app.dto.js';
import { APP_KINDS } from '../../auth/oauth/apps/app.entity.js';
import { AppsService } from '../../auth/oauth/apps/apps.service.js';
import {
  type IssuedServiceAccount,
  ServiceAccounts,
} from '../../auth/oauth/apps/service-accounts.js';
import { OAUTH_ROUTES } from '../../auth/oauth/oauth-addresses.js';
import { TokenScopes } from '../../auth/oauth/token-scopes.js';
import { ScopeCatalogue } from '../../auth/scope-catalogue.js';
import { PublicAddress } from '../../config/settings.js';
import { assertValid } from '../../http/assert-valid.js';
import { toDto } from '../../http/to-dto.js';
import { banner, card, copyable, linkButton, row } from '../kit/components.js';
import { Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, field, form } from '../kit/forms.js';
import { html } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { page, type PageResult, redirect } from '../kit/page.js';
import { WaitingTasks } from '../tokens/waiting-tasks.js';
import { APPS_PATH, AppSections } from './app-sections.js';
import { scopeChoice } from './consent-form.js';

const TOKENS_PATH = '/console/tokens';

/** What the tokens page's sections for apps and service accounts lead to. */
@ConsoleController('apps')
export class AppPagesController {
  constructor(
    private readonly config: PublicAddress,
    private readonly apps: AppsService,
    private readonly services: ServiceAccounts,
    private readonly sections: AppSections,
    private readonly catalogue: ScopeCatalogue,
    private readonly scopes: TokenScopes,
    private readonly waiting: WaitingTasks,
  ) {}

  @Get()
  async older(@CurrentMember() member: Member, @QueryFields() query: Fields): Promise<PageResult> {
    const kind = query.text('kind') ? query.oneOf('kind', APP_KINDS) : 'connected';
    const body = await this.sections.section(kind, member, {
      waitingUnder: await this.waiting.viewFor(member),
      pageToken: query.text('after'),
      withRevoked: query.text('revoked') !== '',
    });
    return page({ title: 'Apps', body });
  }

  @Get('new')
  @Roles('owner')
  blank(): PageResult {
    return this.creationPage('', this.scopes.everyday());
  }

  @Post('new')
  @Roles('owner')
  async create(@CurrentMember() member: Member, @FormFields() fields: Fields): Promise<PageResult> {
    const request = { name: fields.text('name'), scopes: fields.all('scope') };
    try {
      assertValid(toDto(CreateServiceAccountDto, request, 'body'));
      return this.secretPage(await this.services.create(member, request));
    } catch (error) {
      return this.creationPage(request.name, request.scopes, formProblem(error));
    }
  }

  @Post(':id/rotate')
  @Roles('owner')
  async rotate(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    return this.secretPage(await this.services.rotate(member, id));
  }

  @Post(':id/revoke')
  async revoke(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    await this.apps.revoke(member, id);
    return redirect(TOKENS_PATH, 'The app is revoked.');
  }

  @Post(':id/unblock')
  @Roles('owner')
  async unblock(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    await this.apps.unblock(member, id);
    return redirect(TOKENS_PATH, 'Its next call will be accepted.');
  }

  private creationPage(name: string, chosen: string[], problem?: FormProblem): PageResult {
    const choices = Object.entries(this.catalogue.all()).map(([scope, label]) =>
      scopeChoice(scope, label, chosen),
    );
    const attributes = { maxlength: MAX_NAME_LENGTH };
    const body = form({ action: `${APPS_PATH}/new` }, [
      field({ label: 'Name', name: 'name', value: name, required: true, attributes }),
      html`<fieldset class="grid">
        <legend>What it may do</legend>
        ${choices}
      </fieldset>`,
      row(button('Create')),
    ]);
    return formPage(problem, {
      title: 'New service account',
      lead: 'A program signs in with its id and secret, and gets short-lived tokens.',
      body: card({ body }),
    });
  }

  private secretPage({ app, secret }: IssuedServiceAccount): PageResult {
    const tokenUrl = this.config.publicUrl + OAUTH_ROUTES.token;
    const command = `curl ${tokenUrl} -u "${app.id}:$CLIENT_SECRET" -d grant_type=client_credentials`;
    return page({
      title: app.name,
      actions: linkButton('Done', TOKENS_PATH),
      body: [
        banner('Copy the secret now. It is not shown again.', 'warn'),
        card({ title: 'Client id', body: copyable(app.id) }),
        card({ title: 'Client secret', body: copyable(secret) }),
        card({ title: 'Get a token', body: copyable(command) }),
      ],
    });
  }
}
