import { Get, Query, Req, Res } from '@nestjs/common';
import {
  A2aError,
  cleanFileName,
  ConsoleAssets,
  FileTransfers,
  fragment,
  LinkLimiter,
  page,
  PageController,
  type Html,
  type PageResult,
} from 'errand-a2a';
import type { Request, Response } from 'express';
import { Projects } from '../projects/projects.service.js';
import { Renders, type RenderState } from '../render/renders.service.js';
import type { Project } from '../video.entities.js';
import { EDITOR_SCRIPT, EDITOR_STYLE } from './editor.assets.js';
import { editorView, stampOf } from './editor.view.js';

const REQUESTS_A_MINUTE = 600;
const BATCHES_SHOWN = 20;

/** A project's page, for whoever has its link. It can be watched there, but not changed. */
@PageController('editor/:token')
export class EditorController {
  constructor(
    private readonly projects: Projects,
    private readonly renders: Renders,
    private readonly transfers: FileTransfers,
    private readonly limiter: LinkLimiter,
    assets: ConsoleAssets,
  ) {
    assets.add('editor.css', 'text/css', EDITOR_STYLE);
    assets.add('editor.js', 'text/javascript', EDITOR_SCRIPT);
  }

  @Get()
  async show(@Req() request: Request): Promise<PageResult> {
    const project = await this.open(request);
    const body = await this.view(project, await this.renders.request(project));
    return page({ title: project.name, body, assets: ['editor.css', 'editor.js'] });
  }

  /** What an open page polls. One that has a failed render starts no other until the next edit. */
  @Get('live')
  async live(@Query('seen') seen: unknown, @Req() request: Request): Promise<PageResult> {
    const project = await this.open(request);
    if (seen === stampOf(project, false)) return fragment();
    const render = await this.renders.request(project);
    const stamp = stampOf(project, render.state === 'rendering');
    return fragment(seen === stamp ? undefined : await this.view(project, render));
  }

  /** The page asks for a `version`, so that an edit cannot swap the file under its player. */
  @Get('video.mp4')
  async video(
    @Query('version') version: unknown,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const project = await this.open(request);
    const render = version === undefined ? await this.renders.request(project) : undefined;
    if (render?.state === 'rendering') {
      response.status(202).set('Retry-After', '2').end();
      return;
    }
    if (render?.state === 'failed') throw new A2aError('CONFLICT', render.reason);
    const file = (await this.renders.find(project))?.file;
    // A download gets the newer file, but a player must not get a piece of it.
    const isOutdated = version !== undefined && Number(version) !== file?.version;
    if (!file || (isOutdated && request.headers.range)) {
      throw new A2aError('NOT_FOUND', 'There is no such video. Open the project again.');
    }
    const name = cleanFileName(`${project.name.replace(/[/\\]/g, '-')}.mp4`);
    await this.transfers.sendFile(request, response, { ...file, name, mediaType: 'video/mp4' });
  }

  private async open(request: Request): Promise<Project> {
    this.limiter.consume(request, 'video-editor', REQUESTS_A_MINUTE);
    const project = await this.projects.byLink(String(request.params.token));
    if (!project) throw new A2aError('NOT_FOUND', 'This link is wrong, or has been revoked.');
    return project;
  }

  private async view(project: Project, render: RenderState): Promise<Html> {
    const batches = await this.projects.batchesOf({ projectId: project.id }, BATCHES_SHOWN);
    return editorView(await this.projects.withMedia(project), batches, render);
  }
}
