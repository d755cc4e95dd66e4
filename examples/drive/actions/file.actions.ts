import { z } from 'zod';
import { READ, WRITE } from '../store/drives.js';
import { idsOf, quote } from '../store/names.js';
import type { RenditionView } from '../store/views.js';
import { action, fileReferences, folderReference, newName, paged, shapeSchema } from './action.js';
import { fileLine, namesOf, pageLines } from './wording.js';

export const listFiles = action({
  name: 'list_files',
  description: 'Lists the files of the whole drive or of one folder, newest first.',
  scope: READ,
  input: paged.extend({ folder: folderReference.optional() }),
  async run({ files, folders }, input) {
    const folder = input.folder ? await folders.get(input.folder) : null;
    const page = await files.list(folder ? { folderId: folder.id } : {}, input.pageToken);
    return { folder, ...page };
  },
  say({ folder, ...page }) {
    const place = folder ? `The folder ${quote(folder.name)}` : 'The drive';
    if (page.items.length === 0) return [`${place} has no files.`];
    return [`${place} has these files, newest first:`, ...pageLines(page, fileLine)];
  },
  about: ({ folder, items, nextPageToken }) => ({
    folder: folder?.id,
    // "Them" must not come to mean only the first page.
    files: nextPageToken ? [] : idsOf(items),
    delivery: undefined,
  }),
});

export const listFolders = action({
  name: 'list_folders',
  description: 'Lists the folders, newest first.',
  scope: READ,
  input: paged,
  run: ({ folders }, input) => folders.list({}, input.pageToken),
  say: (page) =>
    page.items.length === 0
      ? ['The drive has no folders.']
      : ['The drive has these folders:', ...pageLines(page, ({ name }) => `- ${quote(name)}`)],
  about: () => ({}),
});

export const createFolder = action({
  name: 'create_folder',
  description: 'Makes a folder, unless there is one of that name. Folders do not nest.',
  scope: WRITE,
  input: z.object({ name: newName }),
  run: ({ folders }, { name }) => folders.ensure(name),
  say: ({ folder: { name }, created }) => [
    created ? `Made the folder ${quote(name)}.` : `The folder ${quote(name)} is already there.`,
  ],
  about: ({ folder }) => ({ folder: folder.id }),
});

export const moveFiles = action({
  name: 'move_files',
  description: 'Moves files into a folder, which is made if need be.',
  scope: WRITE,
  input: z.object({ files: fileReferences, folder: folderReference }),
  async run({ files, folders, links, lookup }, input, taskId) {
    const found = await lookup.allFiles(input.files);
    const { folder, created } = await folders.ensure(input.folder);
    const shared = (await links.all({ folderId: folder.id, kind: 'share' })).length > 0;
    return { folder, created, shared, files: await files.move(found, folder.id, taskId) };
  },
  say: ({ files, folder, created, shared }) => [
    `Moved ${namesOf(files)} to the ${created ? 'new ' : ''}folder ${quote(folder.name)}.`,
    ...(shared ? ['That folder is shared, so whoever has its link sees what is in it.'] : []),
  ],
  about: ({ files, folder }) => ({ files: idsOf(files), folder: folder.id }),
});

export const makeRenditions = action({
  name: 'make_renditions',
  description:
    'Starts making a copy of each image that fits a box in pixels, or has another format. ' +
    'The copies are made in the background, and are never larger than their originals.',
  scope: WRITE,
  input: shapeSchema.extend({ files: fileReferences }),
  async run(drive, { files, ...shape }) {
    const renditions: RenditionView[] = [];
    for (const source of await drive.lookup.allFiles(files)) {
      renditions.push(await drive.renditions.start(source, shape));
    }
    return { renditions };
  },
  say: () => [],
  about: ({ renditions }) => ({ renditions: idsOf(renditions) }),
});
