import { z } from 'zod';
import { READ, WRITE } from '../store/drives.js';
import { shownBy } from '../store/links.js';
import { idsOf, LINK_NAMES, quote } from '../store/names.js';
import { BATCH } from '../store/table.js';
import type { LinkView } from '../store/views.js';
import { action, fileReferences, folderReference, name, newName, paged } from './action.js';
import { aboutLinks } from './subject.js';
import { exposureLines, linkLine, noteLine, pageLines } from './wording.js';

const fileReference = fileReferences.element;

export const requestFiles = action({
  name: 'request_files',
  description: 'Makes a public page where anyone with its link can upload files.',
  scope: WRITE,
  input: z.object({
    title: newName.describe('What is asked for, such as "raw footage"'),
    folder: folderReference.optional().describe('Where the files go. It is made if need be'),
  }),
  async run({ folders, links }, input) {
    const folder = input.folder ? (await folders.ensure(input.folder)).folder : null;
    return { folder, link: await links.create('request', input.title, { folderId: folder?.id }) };
  },
  say: ({ link, folder }) => [
    linkLine(link),
    ...(folder ? [`What is sent there goes to the folder ${quote(folder.name)}.`] : []),
  ],
  about: ({ link: { id, title } }) => ({
    links: [id],
    request: { id, title },
    delivery: undefined,
  }),
});

export const linkFiles = action({
  name: 'link_files',
  description:
    'Makes a public link for each file. A share link shows the file; a review link also takes ' +
    'notes. For a folder, use share_folder.',
  scope: WRITE,
  input: z.object({ kind: z.enum(['share', 'review']), files: fileReferences }),
  async run(drive, { kind, files }) {
    const links: LinkView[] = [];
    for (const file of await drive.lookup.allFiles(files)) {
      links.push(await drive.links.create(kind, file.name, { fileId: file.id }));
    }
    return { links };
  },
  say: ({ links }) => links.map(linkLine),
  about: ({ links }) => aboutLinks(links),
});

export const shareFolder = action({
  name: 'share_folder',
  description: 'Makes a public link that shows whatever is in a folder, now or later.',
  scope: WRITE,
  input: z.object({ folder: folderReference }),
  async run({ folders, links }, input) {
    const { id, name } = await folders.get(input.folder, { lock: true });
    return { link: await links.create('share', name, { folderId: id }) };
  },
  say: ({ link }) => [`Share link for the folder ${quote(link.title)}: ${link.url}`],
  about: ({ link }) => aboutLinks([link]),
});

export const listLinks = action({
  name: 'list_links',
  description:
    'Lists the links that work, with how often each was opened. For one file or folder, ' +
    '`alsoOpen` has the other links that expose it, such as that of the folder which a file is in.',
  scope: WRITE,
  onlyLooks: true,
  input: z
    .object({ file: fileReference.optional(), folder: folderReference.optional(), ...paged.shape })
    .refine(({ file, folder }) => !file || !folder, 'Give a file or a folder, and not both'),
  async run({ lookup, folders, links }, { file, folder, pageToken }) {
    const target = {
      ...(file && { fileId: (await lookup.oneFile(file)).id }),
      ...(folder && { folderId: (await folders.get(folder)).id }),
    };
    const page = await links.list(target, pageToken);
    const ways = file || folder ? await links.exposing([shownBy(target)]) : undefined;
    const alsoOpen = ways?.filter(({ through }) => through !== 'own' && through !== 'uploads');
    return { ...page, ...(alsoOpen && { alsoOpen }) };
  },
  say({ alsoOpen = [], ...page }) {
    const own = pageLines(page, (link) => `${linkLine(link)} (opens: ${link.opens})`);
    const lines = [...own, ...exposureLines(alsoOpen)];
    return lines.length > 0 ? lines : ['There are no open links.'];
  },
  about: ({ items, nextPageToken }) => ({
    links: nextPageToken ? [] : idsOf(items),
    delivery: undefined,
  }),
});

export const revokeLinks = action({
  name: 'revoke_links',
  description:
    'Makes links stop working, for good. Their files stay. `stillOpen` has the links that still ' +
    'expose them: tell the user of those. Revoking an upload link fails the tasks that wait on it.',
  scope: WRITE,
  input: z.object({ links: z.array(name.describe("A link's id or URL")).min(1).max(BATCH) }),
  async run(drive, input) {
    const links: LinkView[] = [];
    for (const link of input.links) links.push(await drive.links.revoke(link));
    const shown = links.filter(({ kind }) => kind !== 'request').map(shownBy);
    return { links, stillOpen: await drive.links.exposing(shown) };
  },
  // A waiting task's journal may hold a result that has no `stillOpen`.
  say: ({ links, stillOpen = [] }) => [
    ...links.map(
      ({ kind, title }) => `Revoked the ${LINK_NAMES[kind].toLowerCase()} for ${quote(title)}.`,
    ),
    ...exposureLines(stillOpen, true),
  ],
  leavesOpen: ({ links, stillOpen = [] }) => ({ closed: idsOf(links), open: stillOpen }),
  about: ({ links }) => ({ ...aboutLinks(links), links: [] }),
});

export const readNotes = action({
  name: 'read_notes',
  description: 'Gives the notes that people left on a file, newest first.',
  scope: READ,
  onlyLooks: true,
  input: z.object({ file: fileReference, ...paged.shape }),
  async run({ lookup, notes }, input) {
    const file = await lookup.oneFile(input.file);
    return { file, ...(await notes.list({ fileId: file.id }, input.pageToken)) };
  },
  say: ({ file, ...page }) =>
    page.items.length === 0
      ? [`There are no notes on ${quote(file.name)}.`]
      : [`Notes on ${quote(file.name)}, newest first:`, ...pageLines(page, noteLine)],
  about: ({ file }) => ({ files: [file.id] }),
});
