import { Get, Param, Post, Req, Res } from '@nestjs/common';
import {
  Fields,
  FileTransfers,
  FormFields,
  NoCsrf,
  oneLine,
  PageController,
  QueryFields,
  redirect,
  type PageResult,
} from 'errand-a2a';
import type { Request, Response } from 'express';
import { counted } from '../../shared/counted.js';
import { namesOf } from '../actions/wording.js';
import { DriveSettings } from '../drive-settings.js';
import type { DriveLink } from '../store/drive.entities.js';
import { Drives } from '../store/drives.js';
import { pathOf } from '../store/links.js';
import { problemWithNote } from '../store/notes.js';
import { Uploads } from '../store/uploads.js';
import { fileBehind, holdOpen, PublicLinks } from './public-links.js';
import { filePage, folderPage, reviewPage, uploadPage } from './public.views.js';

/** A program sends its next file at once, and a person has to find theirs. */
const PROGRAM_QUIET_MS = 3000;

/** The pages that anyone with a link can use. Seeing one counts as an open; a HEAD does not. */
@PageController('drive')
export class PublicPagesController {
  constructor(
    private readonly links: PublicLinks,
    private readonly drives: Drives,
    private readonly uploads: Uploads,
    private readonly transfers: FileTransfers,
    private readonly settings: DriveSettings,
  ) {}

  @Get('request/:token')
  async request(@Req() request: Request): Promise<PageResult> {
    const link = await this.links.find(request, 'request');
    const { sent, done } = request.query;
    if (request.method === 'GET' && !sent && !done) {
      await this.drives.open(link, ({ links }) => links.recordOpen(link));
    }
    return uploadPage(link, this.uploads.maxBytes, Boolean(sent));
  }

  @Post('request/:token')
  @NoCsrf()
  async upload(@Req() request: Request): Promise<PageResult> {
    const link = await this.links.find(request, 'request');
    const personMs = Math.round(this.settings.DRIVE_QUIET_SECONDS * 1000);
    // However long this upload takes, a task that has the earlier files waits for it.
    // A beat that fails only shortens that wait.
    const announce = (): Promise<void> => this.announce(link, personMs);
    await announce();
    const heartbeat = setInterval(() => void announce().catch(() => {}), personMs / 3);
    const receiving = this.uploads.receive(request, link, async (drive, { more }) => {
      // An upload can take long enough for its link to be revoked meanwhile.
      await holdOpen(drive, link);
      const quietMs = more === 'no' ? 0 : more ? personMs : PROGRAM_QUIET_MS;
      return { requestId: link.id, folderId: link.folderId ?? undefined, quietMs };
    });
    const files = await receiving.finally(() => clearInterval(heartbeat));
    const thanks = `Thank you. Received ${counted(files.length, 'file')}: ${namesOf(files)}`;
    return redirect(`${pathOf(link)}?sent=1`, thanks);
  }

  @Post('request/:token/done')
  @NoCsrf()
  async done(@Req() request: Request): Promise<PageResult> {
    const link = await this.links.find(request, 'request');
    await this.announce(link, 0);
    return redirect(`${pathOf(link)}?done=1`, 'Thank you. You can close this page.');
  }

  @Get('share/:token{/:fileId}')
  async share(
    @Req() request: Request,
    @Param('fileId') chosen: string | undefined,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    const link = await this.links.find(request, 'share');
    return this.drives.open(link, async (drive) => {
      if (link.folderId && !chosen) {
        const folder = { id: link.folderId, name: link.title };
        if (request.method === 'GET') await drive.links.recordOpen(link, folder);
        const files = await drive.files.list({ folderId: link.folderId }, query.text('before'));
        return folderPage(link, files);
      }
      const file = await fileBehind(drive, link, chosen);
      if (request.method === 'GET') await drive.links.recordOpen(link, file);
      return filePage(link, file);
    });
  }

  @Get('review/:token')
  async review(@Req() request: Request, @QueryFields() query: Fields): Promise<PageResult> {
    const link = await this.links.find(request, 'review');
    return this.drives.open(link, async (drive) => {
      const file = await fileBehind(drive, link);
      if (request.method === 'GET') await drive.links.recordOpen(link, file);
      const notes = await drive.notes.list({ linkId: link.id }, query.text('before'));
      return reviewPage(link, file, notes);
    });
  }

  @Post('review/:token')
  @NoCsrf()
  async addNote(@Req() request: Request, @FormFields() fields: Fields): Promise<PageResult> {
    const link = await this.links.find(request, 'review');
    const author = oneLine(fields.text('author'));
    const text = fields.text('text').replaceAll('\r\n', '\n');
    const problem = problemWithNote(author, text);
    return this.drives.open(link, async (drive) => {
      await holdOpen(drive, link);
      if (problem) {
        const file = await fileBehind(drive, link);
        const notes = await drive.notes.list({ linkId: link.id });
        return reviewPage(link, file, notes, { author, text, problem });
      }
      await drive.notes.add(link, author || 'Someone', text);
      return redirect(pathOf(link), 'Your note was added.');
    });
  }

  @Get(':kind/:token/:fileId/content')
  async content(
    @Param('kind') kind: string,
    @Param('fileId') fileId: string,
    @QueryFields() query: Fields,
    @Res() response: Response,
  ): Promise<void> {
    // Never a request's link: its folder holds what other people have sent.
    const link = await this.links.find(response.req, kind === 'review' ? kind : 'share');
    const file = await this.drives.open(link, (drive) => fileBehind(drive, link, fileId));
    const download = query.text('download') !== '';
    await this.transfers.sendFile(response.req, response, file, { download });
  }

  private announce(link: DriveLink, quietMs: number): Promise<void> {
    return this.drives.open(link, ({ links }) => links.announceSending(link, quietMs));
  }
}
