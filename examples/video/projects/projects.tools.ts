import { Injectable } from '@nestjs/common';
import { type Caller, FileTransfers, McpTool } from 'errand-a2a';
import { z } from 'zod';
import { SCOPE } from '../video.policy.js';
import { MediaLibrary } from './media-library.js';
import type { MediaView, ProjectView } from './project.views.js';
import { newProject, Projects } from './projects.service.js';

const oneProject = z.object({ projectId: z.string() });
const newMedia = oneProject
  .extend({
    name: z.string().min(1).describe('With its extension, such as talk.mp4 or talk.srt'),
    base64: z.base64().optional().describe("The file's bytes"),
    text: z.string().optional().describe('In place of base64, for SRT or WebVTT'),
    encoding: z.string().optional().describe('Of subtitles in base64. Default: utf-8'),
  })
  .refine(({ base64, text }) => (base64 === undefined) !== (text === undefined), {
    error: 'Give either base64 or text',
  });

/** Projects and media over MCP. The skill itself is the tool `edit`. */
@Injectable()
export class ProjectTools {
  constructor(
    private readonly projects: Projects,
    private readonly library: MediaLibrary,
    private readonly transfers: FileTransfers,
  ) {}

  @McpTool({
    name: 'create_project',
    description: 'Creates an empty video project. Upload media to it next.',
    input: newProject,
    scopes: [SCOPE],
  })
  async create({ name }: z.output<typeof newProject>, caller: Caller): Promise<ProjectView> {
    return this.projects.view(await this.projects.create(caller, name));
  }

  @McpTool({
    name: 'upload_media',
    description:
      'Adds video, audio or subtitles to a video project. A call holds about 750 KB; ' +
      'send a larger file to POST /v1/media.',
    input: newMedia,
    scopes: [SCOPE],
  })
  async upload(input: z.output<typeof newMedia>, caller: Caller): Promise<MediaView> {
    const { projectId, name, base64, text = '', encoding } = input;
    const isText = base64 === undefined;
    const file = await this.transfers.store(name, isText ? text : Buffer.from(base64, 'base64'));
    const upload = isText ? { ...file, mediaType: 'text/plain' } : file;
    return this.library.add(caller, upload, { projectId, encoding: isText ? undefined : encoding });
  }

  @McpTool({
    name: 'get_project',
    description: "Gives a video project's media, timeline and editor link.",
    input: oneProject,
    scopes: [SCOPE],
    readOnly: true,
  })
  async get({ projectId }: z.output<typeof oneProject>, caller: Caller): Promise<ProjectView> {
    return this.projects.view(await this.projects.get(caller, projectId));
  }
}
