import { Req, Res } from '@nestjs/common';
import { ApiError, type Caller, FileTransfers, ManagementController, Route } from 'errand-a2a';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { folderReference, name, paged, shapeSchema, type ById } from '../actions/action.js';
import { listFiles } from '../actions/file.actions.js';
import type { Shape } from '../store/drive.entities.js';
import { Drives, READ, WRITE } from '../store/drives.js';
import { inFolder, Uploads } from '../store/uploads.js';
import { FileView, NoteView, type Page, pageOf, RenditionView } from '../store/views.js';

const place = z.object({
  folder: folderReference.describe("A folder's name or id. It is made if need be."),
});
const destination = place
  .partial()
  .extend({ name: name.optional().describe("The file's name, when the body is not a form.") });

type Query = { folder?: string; pageToken?: string };

@ManagementController('drive', 'Drive files')
@ApiError('NOT_FOUND', 'No such file, folder or rendition.')
export class FilesController {
  constructor(
    private readonly drives: Drives,
    private readonly uploads: Uploads,
    private readonly transfers: FileTransfers,
  ) {}

  @Route('POST files', [WRITE], "Upload a form's files, or a raw body with ?name=", {
    upload: 'files',
    input: destination,
    status: 201,
    gives: [FileView],
  })
  upload({ folder }: Query, caller: Caller, @Req() request: Request): Promise<FileView[]> {
    return this.uploads.receive(request, caller, (drive, form) =>
      inFolder(drive, folder ?? form.folder),
    );
  }

  @Route('GET files', [READ], 'List files', { input: listFiles.input, gives: pageOf(FileView) })
  async list(query: Query, caller: Caller): Promise<Page<FileView>> {
    const { items, nextPageToken } = await this.drives.open(caller, (drive) =>
      listFiles.run(drive, query),
    );
    return { items, nextPageToken };
  }

  @Route('GET files/:id', [READ], 'Describe a file', { gives: FileView })
  get({ id }: ById, caller: Caller): Promise<FileView> {
    return this.drives.open(caller, ({ files }) => files.get(id));
  }

  @Route('GET files/:id/content', [READ], 'Download a file, or a range of it', { gives: 'file' })
  async download({ id }: ById, caller: Caller, @Res() response: Response): Promise<void> {
    const file = await this.drives.open(caller, ({ files }) => files.stored(id));
    await this.transfers.sendFile(response.req, response, file);
  }

  @Route('PATCH files/:id', [WRITE], 'Move a file into a folder', { input: place, gives: FileView })
  move({ id, folder }: ById & { folder: string }, caller: Caller): Promise<FileView> {
    return this.drives.open(caller, async ({ files, folders }) => {
      await files.move([await files.get(id)], (await folders.ensure(folder)).folder.id);
      return files.get(id);
    });
  }

  @Route('DELETE files/:id', [WRITE], 'Delete a file, with its links and notes', { status: 204 })
  remove({ id }: ById, caller: Caller): Promise<void> {
    return this.drives.open(caller, ({ files }) => files.remove(id));
  }

  @Route('GET files/:id/notes', [READ], 'List its notes', { input: paged, gives: pageOf(NoteView) })
  notes({ id, pageToken }: ById & Query, caller: Caller): Promise<Page<NoteView>> {
    return this.drives.open(caller, async ({ files, notes }) =>
      notes.list({ fileId: (await files.get(id)).id }, pageToken),
    );
  }

  @Route('POST files/:id/renditions', [WRITE], 'Start resizing or converting an image', {
    input: shapeSchema,
    status: 202,
    gives: RenditionView,
  })
  render({ id, ...shape }: ById & Shape, caller: Caller): Promise<RenditionView> {
    return this.drives.open(caller, async ({ files, renditions }) =>
      renditions.start(await files.get(id), shape),
    );
  }

  @Route('GET renditions/:id', [READ], 'See whether a rendition is ready', { gives: RenditionView })
  rendition({ id }: ById, caller: Caller): Promise<RenditionView> {
    return this.drives.open(caller, ({ renditions }) => renditions.get(id));
  }
}
