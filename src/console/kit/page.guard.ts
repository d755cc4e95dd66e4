import { promisify } from 'node:util';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { type Request, type Response, urlencoded } from 'express';
import { AccountProfiles } from '../../accounts/account-profiles.js';
import type { MemberRole } from '../../auth/members/member.js';
import { ConsoleSettings } from '../../config/settings.js';
import { A2aError } from '../../protocol/errors.js';
import { ConsoleSessions } from './console-sessions.js';
import { setPageHeaders } from './content-policy.js';
import { CsrfTokens, isFromElsewhere } from './csrf-tokens.js';
import type { PageResult } from './page.js';
import { submissionOf } from './submissions/submission.js';
import { Submissions } from './submissions/submissions.js';
import { admit } from './visitor.js';

export const PAGE_ACCESS = Symbol('pageAccess');
export const ROLES = Symbol('roles');
export const NO_CSRF = Symbol('noCsrf');

const MAX_FORM_BYTES = 256 * 1024;

const parseForm = promisify(urlencoded({ extended: false, limit: MAX_FORM_BYTES }));

/** `essential` pages need a session, and stay when the console is off. */
export type PageAccess = 'public' | 'essential' | 'console';

/** Becomes a redirect to the sign-in page. */
export class SignInNeeded extends Error {}

/** Becomes the answer that the same submission got before. */
export class AlreadyAnswered extends Error {
  constructor(readonly result: PageResult) {
    super();
  }
}

/** Applies, in order: the console's switch, the size limit, the session, the roles and CSRF. */
@Injectable()
export class PageGuard implements CanActivate {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly sessions: ConsoleSessions,
    private readonly profiles: AccountProfiles,
    private readonly csrf: CsrfTokens,
    private readonly submissions: Submissions,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const [request, response] = context.getArgs<[Request, Response]>();
    const declared = <T>(key: symbol): T[] =>
      [context.getClass(), context.getHandler()]
        .map((target) => Reflect.getMetadata(key, target) as T | undefined)
        .filter((value) => value !== undefined);
    setPageHeaders(response);

    const [access] = declared<PageAccess>(PAGE_ACCESS);
    if (access === 'console' && !this.config.console) {
      throw new A2aError('NOT_FOUND', 'The console is switched off on this server.');
    }
    const roles = declared<MemberRole[]>(ROLES);
    const open = access === 'public' && roles.length === 0;
    const writes = request.method !== 'GET' && request.method !== 'HEAD';
    if (writes) await readForm(request, response);
    try {
      if (!open) await this.signIn(request, roles);
      if (writes && !(open && declared(NO_CSRF).length > 0)) this.csrf.assertValid(request);
    } catch (refusal) {
      throw (await this.earlierAnswer(request, response)) ?? refusal;
    }
    return true;
  }

  /** The first click may be what ended the session or the role that the second click lacks. */
  private async earlierAnswer(request: Request, response: Response): Promise<Error | undefined> {
    const submission = submissionOf(request);
    if (!submission || isFromElsewhere(request)) return undefined;
    const sameBrowser = this.csrf.isOfSession(request);
    const result = await this.submissions.earlier(submission, response, sameBrowser);
    return result && new AlreadyAnswered(result);
  }

  private async signIn(request: Request, rules: MemberRole[][]): Promise<void> {
    const member = await this.sessions.memberOf(request);
    if (!member) throw new SignInNeeded();
    admit(request, { member, account: await this.profiles.get(member.accountId) });
    const unmet = rules.find((roles) => !roles.includes(member.role));
    if (unmet) {
      const message = `This needs the role ${unmet.join(' or ')}. Yours is ${member.role}.`;
      throw new A2aError('FORBIDDEN', message);
    }
  }
}

/** Sets `request.body` for a form. Any other body is left unread, for the handler. */
async function readForm(request: Request, response: Response): Promise<void> {
  await parseForm(request, response).catch((error: Error & { type?: string; limit?: number }) => {
    if (error.type !== 'entity.too.large') throw error;
    throw new A2aError('BODY_TOO_LARGE', `The form is over the limit of ${error.limit} bytes.`);
  });
}
