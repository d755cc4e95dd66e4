import { Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { AccountProfiles } from '../../accounts/account-profiles.js';
import type { Member } from '../../auth/members/member.js';
import { ConsoleSettings } from '../../config/settings.js';
import { A2aError } from '../../protocol/errors.js';
import { banner, card, linkButton } from '../kit/components.js';
import { ConsoleSessions } from '../kit/console-sessions.js';
import { Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, field, form } from '../kit/forms.js';
import { type Content, html, withQuery } from '../kit/html.js';
import { PageController } from '../kit/page.decorators.js';
import { type PageResult, redirect, safeReturnPath } from '../kit/page.js';
import { SignInMethods } from '../kit/sign-in-methods.js';
import { ReturnCookie } from './return-cookie.js';
import { SignInAttempts } from './sign-in-attempts.js';
import { currentPasswordField, emailField } from './sign-in.fields.js';

const WRONG = 'The email address or the password is wrong.';
const NO_METHOD = 'Passwords are switched off, and no identity provider is set up.';

@PageController('console/sign-in')
export class SignInController {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly attempts: SignInAttempts,
    private readonly sessions: ConsoleSessions,
    private readonly methods: SignInMethods,
    private readonly profiles: AccountProfiles,
    private readonly returnCookie: ReturnCookie,
  ) {}

  @Get()
  show(@QueryFields() query: Fields, @Res({ passthrough: true }) response: Response): PageResult {
    this.returnCookie.keep(response, query.text('next'));
    return this.page(query);
  }

  @Post()
  async signIn(
    @FormFields() fields: Fields,
    @Res({ passthrough: true }) response: Response,
  ): Promise<PageResult> {
    try {
      const [email, password] = [fields.text('email'), fields.exact('password')];
      const all = await this.attempts.matching(response.req, email, password);
      if (all.length === 0) throw new A2aError('FORBIDDEN', WRONG);
      const chosen = all.find(({ accountId }) => accountId === fields.text('account'));
      if (!chosen && all.length > 1) {
        const question = banner('Choose an account, and enter your password once more.');
        return this.page(fields, { status: 200, banner: question }, await this.chooser(all));
      }
      await this.sessions.start(response, chosen ?? all[0]!);
      this.returnCookie.take(response);
      return redirect(safeReturnPath(fields.text('next')));
    } catch (error) {
      return this.page(fields, formProblem(error));
    }
  }

  private async chooser(members: Member[]): Promise<Content> {
    const options: [string, string][] = [];
    for (const { accountId } of members) {
      options.push([accountId, (await this.profiles.get(accountId)).name]);
    }
    return field({ label: 'Account', name: 'account', options });
  }

  private page(fields: Fields, problem?: FormProblem, chooser?: Content): PageResult {
    const next = safeReturnPath(fields.text('next'));
    const email = fields.text('email');
    const providers = this.methods
      .all()
      .map(({ label, path }) => linkButton(label, withQuery(path, { next })));
    const byPassword = form({ action: '/console/sign-in', hidden: { next } }, [
      emailField(email, { autocomplete: 'username', autofocus: !email }),
      chooser,
      currentPasswordField('Password', 'password', !!email),
      button('Sign in'),
      html`<small>Forgot it? An owner of your account can make you a new link.</small>`,
    ]);
    const otherwise = providers.length === 0 && banner(NO_METHOD, 'warn');
    return formPage(problem, {
      title: 'Sign in',
      narrow: true,
      body: [card({ body: [providers, this.config.passwords ? byPassword : otherwise] })],
    });
  }
}
