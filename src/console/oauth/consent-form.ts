import { Injectable } from '@nestjs/common';
import { AccountsService } from '../../accounts/accounts.service.js';
import { labelOf, type Member } from '../../auth/members/member.js';
import { Consents, type AccessRequest } from '../../auth/oauth/server/consents.js';
import { ScopeCatalogue } from '../../auth/scope-catalogue.js';
import { banner } from '../kit/components.js';
import type { Fields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, checkbox, form, type FormOptions } from '../kit/forms.js';
import { type Content, html } from '../kit/html.js';
import type { PageResult } from '../kit/page.js';
import { AppCaps } from './app-caps.js';

/** One request as it is put to one member. */
export interface Question {
  readonly request: AccessRequest;
  readonly member: Member;
  readonly target: FormOptions;
  /** What the person should check, since the app's name proves nothing. */
  readonly caution: Content;
}

/** The form on which a person narrows an app's scopes, caps its spending, and allows or denies it. */
@Injectable()
export class ConsentForm {
  constructor(
    private readonly consents: Consents,
    private readonly accounts: AccountsService,
    private readonly catalogue: ScopeCatalogue,
    private readonly caps: AppCaps,
  ) {}

  async show(question: Question, typed?: Fields, problem?: FormProblem): Promise<PageResult> {
    const { request, member, target, caution } = question;
    const account = await this.accounts.get(member.accountId);
    const publisher =
      request.publisher && html`Its description comes from <strong>${request.publisher}</strong>.`;
    return formPage(problem, {
      title: `Connect ${request.name}?`,
      lead: html`It would act as <strong>${labelOf(member)}</strong> in
        <strong>${account.name}</strong>.`,
      narrow: true,
      body: [
        banner(html`The app chose its own name. ${publisher} ${caution}`, 'warn'),
        form(target, [
          this.scopeChoices(question, typed?.all('scope')),
          await this.caps.fieldset(member, request, typed),
          html`<div class="row">
            ${button('Allow', { name: 'answer', value: 'allow' })}
            ${button('Deny', { name: 'answer', value: 'deny', tone: 'plain' })}
          </div>`,
        ]),
      ],
    });
  }

  /** Gives the page that `done` makes, or the form again with what was wrong. */
  async submit(
    question: Question,
    fields: Fields,
    done: (allowed: boolean, next: string | undefined) => PageResult,
  ): Promise<PageResult> {
    const { request, member } = question;
    if (fields.oneOf('answer', ['allow', 'deny']) === 'deny') {
      return done(false, await request.answer());
    }
    try {
      const next = await this.consents.allow(request, {
        member,
        scopes: fields.all('scope'),
        alongside: await this.caps.read(member, request, fields),
      });
      return done(true, next);
    } catch (error) {
      return this.show(question, fields, formProblem(error));
    }
  }

  private scopeChoices({ request, member }: Question, chosen?: string[]): Content {
    const descriptions = this.catalogue.all();
    const offered = this.consents.offered(request, member);
    const withheld = request.scopes.filter((scope) => !offered.includes(scope));
    const note = `It also asks for ${withheld.join(', ')}, which only an owner can give.`;
    return html`<fieldset class="stack">
      <legend>What it may do</legend>
      ${offered.map((scope) => scopeChoice(scope, descriptions[scope], chosen ?? offered))}
      ${withheld.length > 0 && html`<p class="muted">${note}</p>`}
    </fieldset>`;
  }
}

export function scopeChoice(value: string, label: Content, chosen: string[]): Content {
  return checkbox({ name: 'scope', value, label, hint: value, checked: chosen.includes(value) });
}
