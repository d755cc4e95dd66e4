import { createParamDecorator, type ExecutionContext, Get, Post, Res } from '@nestjs/common';
import { ConsoleController, CurrentMember, Fields, FileTransfers, redirect } from 'errand-a2a';
import type { Member, PageResult } from 'errand-a2a';
import type { Request, Response } from 'express';
import type { z, ZodObject } from 'zod';
import { inputFor, type Action } from '../actions/action.js';
import { createFolder } from '../actions/file.actions.js';
import { linkFiles, requestFiles, revokeLinks, shareFolder } from '../actions/link.actions.js';
import { type Drive, Drives } from '../store/drives.js';
import { addressOf, drivePage, notesPage, type Visit } from './console.view.js';

const CurrentVisit = createParamDecorator((_data: unknown, context: ExecutionContext): Visit => {
  const request = context.switchToHttp().getRequest<Request<Visit['params']>>();
  const query = new Fields(request.query);
  const at = { test: query.text('test') || undefined, folder: query.text('folder') || undefined };
  return { at, params: request.params, query, form: new Fields(request.body as Request['query']) };
});

/** Where members browse the account's files and links. */
@ConsoleController('drive')
export class DriveConsoleController {
  constructor(
    private readonly drives: Drives,
    private readonly transfers: FileTransfers,
  ) {}

  @Get()
  browse(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    return this.open(member, visit, (drive) => drivePage(drive, visit));
  }

  @Get('files/:id/notes')
  notes(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    return this.open(member, visit, (drive) => notesPage(drive, visit));
  }

  @Get('files/:id')
  async download(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Res() response: Response,
  ): Promise<void> {
    const file = await this.open(member, visit, ({ files }) => files.stored(visit.params.id));
    await this.transfers.sendFile(response.req, response, file);
  }

  @Post('files/:id/delete')
  async remove(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    await this.open(member, visit, ({ files }) => files.remove(visit.params.id));
    return redirect(addressOf(visit.at), 'The file was deleted.');
  }

  @Post('files/:id/:kind')
  link(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    const { id, kind } = visit.params;
    return this.perform(member, visit, linkFiles, { kind, files: [id] });
  }

  @Post('folders/:id/share')
  share(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    return this.perform(member, visit, shareFolder, { folder: visit.params.id });
  }

  @Post('links/:id/revoke')
  revoke(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    return this.perform(member, visit, revokeLinks, { links: [visit.params.id] });
  }

  @Post('requests')
  request(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    const title = visit.form.text('title');
    return this.perform(member, visit, requestFiles, { title, folder: visit.at.folder });
  }

  @Post('folders')
  createFolder(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<PageResult> {
    return this.perform(member, visit, createFolder, { name: visit.form.text('name') });
  }

  private async perform<Input extends ZodObject, Output extends object>(
    member: Member,
    visit: Visit,
    action: Action<Input, Output>,
    given: Partial<Record<keyof z.input<Input>, unknown>>,
  ): Promise<PageResult> {
    const input = inputFor(action, given);
    const output = await this.open(member, visit, (drive) => action.run(drive, input));
    return redirect(addressOf(visit.at), action.say(output).join(' '));
  }

  private open<T>(member: Member, { at }: Visit, work: (drive: Drive) => Promise<T>): Promise<T> {
    return this.drives.open({ accountId: member.accountId, test: at.test !== undefined }, work);
  }
}
