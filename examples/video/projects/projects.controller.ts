import { Req } from '@nestjs/common';
import { ApiError, type Caller, FileTransfers, ManagementController, Route } from 'errand-a2a';
import type { Request } from 'express';
import { z } from 'zod';
import { VideoSettings } from '../video-settings.js';
import { SCOPE } from '../video.policy.js';
import { type Destination, destination, MediaLibrary } from './media-library.js';
import { MediaView, ProjectPageView, ProjectSummaryView, ProjectView } from './project.views.js';
import { newProject, NO_SUCH_PROJECT, PROJECT_ID, Projects } from './projects.service.js';

const pageToken = z.string().regex(PROJECT_ID, 'Expected the nextPageToken of the page before');
const paged = z.object({ pageToken: pageToken.optional() });

type ById = { id: string };

@ManagementController('', 'Video')
@ApiError('NOT_FOUND', NO_SUCH_PROJECT)
export class ProjectsController {
  constructor(
    private readonly projects: Projects,
    private readonly library: MediaLibrary,
    private readonly transfers: FileTransfers,
    private readonly settings: VideoSettings,
  ) {}

  @Route('POST projects', [SCOPE], 'Create a video project', {
    operationId: 'createProject',
    input: newProject,
    status: 201,
    gives: ProjectView,
  })
  async createProject({ name }: { name?: string }, caller: Caller): Promise<ProjectView> {
    return this.projects.view(await this.projects.create(caller, name));
  }

  @Route('GET projects', [SCOPE], 'List video projects', {
    operationId: 'listProjects',
    input: paged,
    gives: ProjectPageView,
  })
  listProjects({ pageToken }: z.output<typeof paged>, caller: Caller): Promise<ProjectPageView> {
    return this.projects.list(caller, pageToken);
  }

  @Route('GET projects/:id', [SCOPE], 'Read a project', {
    operationId: 'getProject',
    gives: ProjectView,
  })
  async getProject({ id }: ById, caller: Caller): Promise<ProjectView> {
    return this.projects.view(await this.projects.get(caller, id));
  }

  @Route('POST projects/:id/editor-link', [SCOPE], 'Revoke its link', {
    operationId: 'replaceEditorLink',
    gives: ProjectSummaryView,
  })
  async replaceEditorLink({ id }: ById, caller: Caller): Promise<ProjectSummaryView> {
    return this.projects.summary(await this.projects.replaceLink(caller, id));
  }

  @Route('DELETE projects/:id', [SCOPE], 'Delete a project', {
    operationId: 'deleteProject',
    status: 204,
  })
  deleteProject({ id }: ById, caller: Caller): Promise<void> {
    return this.projects.remove(caller, id);
  }

  @Route('POST media', [SCOPE], 'Add one file of video, audio or subtitles to a project', {
    operationId: 'uploadMedia',
    upload: 'file',
    input: destination,
    status: 201,
    gives: MediaView,
  })
  async uploadMedia(
    query: Destination,
    caller: Caller,
    @Req() request: Request,
  ): Promise<MediaView> {
    const maxBytes = Math.floor(this.settings.VIDEO_MAX_UPLOAD_MB * 1024 * 1024);
    const { files, fields } = await this.transfers.receiveFiles(request, { maxBytes, maxFiles: 1 });
    return this.library.add(caller, files[0], { ...fields, ...query });
  }
}
