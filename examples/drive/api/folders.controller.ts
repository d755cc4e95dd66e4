import { ApiError, type Caller, ManagementController, Route } from 'errand-a2a';
import { paged, type ById, type Paged } from '../actions/action.js';
import { createFolder } from '../actions/file.actions.js';
import { Drives, READ, WRITE } from '../store/drives.js';
import { FolderView, type Page, pageOf } from '../store/views.js';

@ManagementController('drive/folders', 'Drive folders')
export class FoldersController {
  constructor(private readonly drives: Drives) {}

  @Route('POST', [WRITE], 'Make a folder, or get the one of that name', {
    input: createFolder.input,
    status: 201,
    gives: FolderView,
  })
  async create(input: { name: string }, caller: Caller): Promise<FolderView> {
    return (await this.drives.open(caller, (drive) => createFolder.run(drive, input))).folder;
  }

  @Route('GET', [READ], 'List folders', { input: paged, gives: pageOf(FolderView) })
  list({ pageToken }: Paged, caller: Caller): Promise<Page<FolderView>> {
    return this.drives.open(caller, ({ folders }) => folders.list({}, pageToken));
  }

  @Route('DELETE :id', [WRITE], 'Delete an empty folder, with its links', { status: 204 })
  @ApiError('NOT_FOUND', 'No such folder.')
  @ApiError('CONFLICT', 'The folder holds files.')
  remove({ id }: ById, caller: Caller): Promise<void> {
    return this.drives.open(caller, ({ folders }) => folders.remove(id));
  }
}
