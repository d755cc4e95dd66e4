import { Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Member } from '../../auth/members/member.js';
import { ConsoleSettings } from '../../config/settings.js';
import { ConsoleSessions } from '../kit/console-sessions.js';
import { type Fields, FormFields } from '../kit/fields.js';
import { withQuery } from '../kit/html.js';
import { ConsoleController, CurrentMember } from '../kit/page.decorators.js';
import { page, type PageResult, redirect, SIGN_IN_PATH } from '../kit/page.js';

@ConsoleController('', { evenWhenOff: true })
export class HomeController {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly sessions: ConsoleSessions,
  ) {}

  @Get()
  home(): PageResult {
    if (this.config.console) return redirect('/console/overview');
    const lead = 'Go back to the app that you came from.';
    return page({ title: 'You are signed in', lead, narrow: true, body: '' });
  }

  @Post('sign-out')
  async signOut(
    @CurrentMember() member: Member,
    @FormFields() fields: Fields,
    @Res({ passthrough: true }) response: Response,
  ): Promise<PageResult> {
    await this.sessions.end(response, member);
    return redirect(withQuery(SIGN_IN_PATH, { next: fields.text('next') }), 'You are signed out.');
  }
}
