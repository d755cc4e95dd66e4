import { Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { AccountFeatures } from '../../accounts/account-features.js';
import type { Account } from '../../accounts/account.entity.js';
import { AccountsService, accountVersion } from '../../accounts/accounts.service.js';
import { UpdateOrganizationDto } from '../../auth/management/account.dto.js';
import { auditActor, type Member } from '../../auth/members/member.js';
import { Passwords } from '../../auth/members/passwords.js';
import { ConsoleSettings } from '../../config/settings.js';
import { assertValid } from '../../http/assert-valid.js';
import { toDto } from '../../http/to-dto.js';
import { A2aError } from '../../protocol/errors.js';
import { badge, card, facts } from '../kit/components.js';
import { ConsoleNav } from '../kit/console-nav.js';
import { ConsoleSessions } from '../kit/console-sessions.js';
import { Fields, FormFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, checkbox, field, form } from '../kit/forms.js';
import { html, type Html } from '../kit/html.js';
import { ConsoleController, CurrentMember, Roles } from '../kit/page.decorators.js';
import { type PageResult, redirect } from '../kit/page.js';
import { SignInAttempts } from '../sign-in/sign-in-attempts.js';
import { currentPasswordField, newPasswordField } from '../sign-in/sign-in.fields.js';

const PATH = '/console/settings';

@ConsoleController('settings')
export class SettingsController {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly accounts: AccountsService,
    private readonly features: AccountFeatures,
    private readonly passwords: Passwords,
    private readonly attempts: SignInAttempts,
    private readonly sessions: ConsoleSessions,
    nav: ConsoleNav,
  ) {
    nav.add({ label: 'Settings', path: PATH, order: 90 });
  }

  @Get()
  show(@CurrentMember() member: Member): Promise<PageResult> {
    return this.render(member);
  }

  @Post()
  @Roles('owner')
  async save(@CurrentMember() owner: Member, @FormFields() fields: Fields): Promise<PageResult> {
    const on = fields.all('feature');
    const features = Object.fromEntries(
      fields.all('offered').map((name) => [name, on.includes(name)]),
    );
    const changes = { name: fields.text('name'), features };
    try {
      assertValid(toDto(UpdateOrganizationDto, changes, 'body'));
      const version = fields.text('version');
      await this.accounts.update(owner.accountId, { ...changes, version }, auditActor(owner));
    } catch (error) {
      return this.render(owner, formProblem(error));
    }
    return redirect(PATH, 'The settings are saved.');
  }

  @Post('password')
  async changePassword(
    @CurrentMember() member: Member,
    @FormFields() fields: Fields,
    @Res({ passthrough: true }) response: Response,
  ): Promise<PageResult> {
    try {
      const current = fields.exact('current');
      const all = await this.attempts.matching(response.req, member.email ?? '', current);
      const proven = all.find(({ id }) => id === member.id);
      if (!proven) throw new A2aError('FORBIDDEN', 'The current password is wrong.');
      const changed = await this.passwords.change(proven, fields.exact('password'));
      await this.sessions.start(response, changed);
    } catch (error) {
      return this.render(member, formProblem(error));
    }
    return redirect(PATH, 'Your password is changed, and your other sessions have ended.');
  }

  private async render(member: Member, problem?: FormProblem): Promise<PageResult> {
    const account = await this.accounts.get(member.accountId);
    const { id, plan, currency, standing } = account;
    const set = facts({
      Plan: plan,
      Currency: currency,
      Standing: badge(standing, standing === 'active' ? 'good' : 'warn'),
      'Account id': html`<code>${id}</code>`,
    });
    const hasPassword = member.hasPassword && this.config.passwords;
    const cards = [
      card({ title: 'Account', body: this.accountForm(account, member.role === 'owner') }),
      hasPassword && card({ title: 'Your password', body: passwordForm() }),
    ];
    return formPage(problem, {
      title: 'Settings',
      lead: "The server's operator sets the plan, the currency and the standing.",
      body: [card({ body: set }), html`<div class="grid">${cards}</div>`],
    });
  }

  private accountForm(account: Account, editable: boolean): Html {
    const { name, features } = account;
    const described = new Map(this.features.all().map((each) => [each.name, each.description]));
    const switches = [...new Set([...described.keys(), ...Object.keys(features)])].map((value) => [
      html`<input type="hidden" name="offered" value="${value}" />`,
      checkbox({
        name: 'feature',
        value,
        label: value,
        hint: described.get(value),
        checked: features[value] === true,
      }),
    ]);
    return form(
      { action: PATH, hidden: { version: accountVersion(account) } },
      html`<fieldset class="stack" ${!editable && 'disabled'}>
        ${[
          field({ label: 'Name', name: 'name', value: name, required: true }),
          switches.length > 0 && [html`<h3>Features</h3>`, switches],
          editable ? button('Save') : html`<small>Only an owner changes these.</small>`,
        ]}
      </fieldset>`,
    );
  }
}

function passwordForm(): Html {
  return form({ action: `${PATH}/password` }, [
    currentPasswordField('Current password', 'current'),
    newPasswordField(),
    button('Change password', { tone: 'plain' }),
  ]);
}
