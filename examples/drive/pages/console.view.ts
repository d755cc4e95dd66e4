import {
  actionButton,
  badge,
  banner,
  button,
  card,
  emptyState,
  field,
  form,
  formatBytes,
  html,
  page,
  row,
  table,
  time,
  withQuery,
} from 'errand-a2a';
import type { Column, Fields, Html, PageContent, PageResult } from 'errand-a2a';
import { counted } from '../../shared/counted.js';
import type { Drive } from '../store/drives.js';
import { idsOf, LINK_NAMES } from '../store/names.js';
import type { ExposureView, FileView, FolderView, LinkView, Page } from '../store/views.js';
import { anchor, bdi, notesCard, older } from './components.js';

export const CONSOLE_PATH = '/console/drive';

/** Which drive and folder the page shows. It travels in the query of every link and form. */
export type Position = { test?: string; folder?: string };

/** What a request to these pages says. */
export interface Visit {
  readonly at: Position;
  readonly params: { readonly id: string; readonly kind?: string };
  readonly query: Fields;
  readonly form: Fields;
}

/** What the page's cards have in common. Each reads the rest from the drive. */
interface Listing {
  readonly drive: Drive;
  readonly at: Position;
  readonly folder?: FolderView;
  readonly folders: Page<FolderView>;
}

export async function drivePage(drive: Drive, { at, query }: Visit): Promise<PageResult> {
  const folder = at.folder ? await drive.folders.get(at.folder) : undefined;
  const folders = await drive.folders.list({}, query.text('folders'));
  const listing = { drive, at, folder, folders };
  const other = addressOf({ test: at.test ? undefined : '1' });
  const warning = 'These are the files of test keys. Live keys and tasks never see them.';
  return page({
    title: at.test ? 'Test drive' : 'Drive',
    lead: "The account's files, and the public links that lead to them.",
    actions: anchor(other, at.test ? 'Live drive' : 'Test drive', 'button'),
    assets: ['drive.css'],
    body: [
      at.test && banner(warning, 'warn'),
      await filesCard(listing, query.text('files')),
      await linksCard(listing, query.text('links')),
      html`<div class="grid">${createForms(listing)}</div>`,
    ],
  });
}

/** All of a file's notes, also those left through a link that has been revoked. */
export async function notesPage(drive: Drive, { at, params, query }: Visit): Promise<PageResult> {
  const file = await drive.files.get(params.id);
  const notes = await drive.notes.list({ fileId: file.id }, query.text('before'));
  return page({
    title: file.name,
    actions: anchor(addressOf(at), 'Back to the drive', 'button'),
    assets: ['drive.css'],
    body: notesCard(notes, older(notes, `${CONSOLE_PATH}/files/${file.id}/notes`, 'before', at)),
  });
}

async function filesCard({ drive, at, folder, folders }: Listing, from: string): Promise<Html> {
  const files = await drive.files.list({ ...(folder && { folderId: folder.id }) }, from);
  const exposures = await drive.links.exposing(idsOf(files.items));
  const counts = await drive.notes.countBy('fileId', idsOf(files.items));
  const notes = ({ id }: FileView): PageContent => {
    const href = addressOf(at, `files/${id}/notes`);
    return counts.has(id) ? anchor(href, counted(counts.get(id)!, 'note'), 'whole') : 'None';
  };
  const buttons = ({ id, name }: FileView): Html =>
    row(
      post(at, `files/${id}/share`, 'Share'),
      post(at, `files/${id}/review`, 'Review'),
      post(at, `files/${id}/delete`, 'Delete', `Delete ${name}, with its links and notes?`),
    );
  const columns: Column<FileView>[] = [
    { label: 'Name', cell: ({ id, name }) => anchor(addressOf(at, `files/${id}`), bdi(name)) },
    { label: 'Public', cell: ({ id }) => publicWays(exposures.filter((each) => each.id === id)) },
    { label: 'Notes', cell: notes },
    { label: 'Size', cell: ({ size }) => html`<span class="whole">${formatBytes(size)}</span>` },
    { label: 'Added', cell: ({ createdAt }) => time(createdAt) },
    { label: '', align: 'end', cell: buttons },
  ];
  const empty = emptyState('No files here', 'Make an upload link below, and open it to add some.');
  const tab = (label: string, id?: string): Html => {
    const href = addressOf({ test: at.test, folder: id });
    return anchor(href, bdi(label), id === folder?.id ? 'button chosen' : 'button');
  };
  const tabs = html`<div class="row drive-folders">
    ${tab('All files')} ${folders.items.map(({ name, id }) => tab(name, id))}
    ${older(folders, CONSOLE_PATH, 'folders', at)}
  </div>`;
  const body = [tabs, table(files.items, columns, empty), older(files, CONSOLE_PATH, 'files', at)];
  const actions = folder && post(at, `folders/${folder.id}/share`, 'Share this folder');
  return card({ title: 'Files', actions, body });
}

function publicWays(exposures: readonly ExposureView[]): PageContent {
  const ways = exposures.map(({ through }) =>
    through === 'own' ? 'By its link' : `By ${through === 'copy' ? 'a copy' : 'its folder'}`,
  );
  return ways.length > 0 ? row([...new Set(ways)].map((way) => badge(way, 'warn'))) : 'No';
}

async function linksCard({ drive, at, folders }: Listing, from: string): Promise<Html> {
  const links = await drive.links.list({}, from);
  const received = await drive.files.countBy('requestId', idsOf(links.items));
  // Upload links often have one title, so each also shows its address's end and what it has taken.
  const name = ({ id, kind, title, url, folderId }: LinkView): Html => {
    const folder = folders.items.find((each) => each.id === folderId)?.name;
    const taken = `${counted(received.get(id) ?? 0, 'file')} received`;
    const about =
      kind === 'request' ? [taken, folder && `into ${folder}`] : [folderId && 'the folder'];
    const details = [`…${url.slice(-6)}`, ...about];
    return html`${bdi(title)}<br /><small>${details.filter(Boolean).join(' · ')}</small>`;
  };
  const opens = ({ opens, lastOpenedAt }: LinkView): Html =>
    html`${opens}${lastOpenedAt && html`<br /><small>Last ${time(lastOpenedAt)}</small>`}`;
  const buttons = ({ id, url }: LinkView): Html =>
    row(
      html`<span class="unseen">${url}</span>`,
      html`<button type="button" class="button plain" data-copy>Copy</button>`,
      anchor(url, 'Open', 'button plain'),
      post(at, `links/${id}/revoke`, 'Revoke', 'Make this link stop working, for good?'),
    );
  const columns: Column<LinkView>[] = [
    { label: 'For', cell: name },
    { label: 'Kind', cell: ({ kind }) => badge(LINK_NAMES[kind], 'info') },
    { label: 'Made', cell: ({ createdAt }) => time(createdAt) },
    { label: 'Opens', cell: opens },
    { label: '', align: 'end', cell: buttons },
  ];
  const list = table(links.items, columns, emptyState('No open links'));
  return card({ title: 'Public links', body: [list, older(links, CONSOLE_PATH, 'links', at)] });
}

function createForms({ at, folder }: Listing): Html[] {
  const ask = (title: string, path: string, name: string, label: string): Html => {
    const input = field({ label, name, required: true, attributes: { maxlength: 255 } });
    const body = form({ action: addressOf(at, path), inline: true }, [input, button('Create')]);
    return card({ title, body });
  };
  const into = folder ? ` into ${folder.name}` : '';
  return [
    ask(`New upload link${into}`, 'requests', 'title', 'What it asks for'),
    ask('New folder', 'folders', 'name', 'Name'),
  ];
}

function post(at: Position, path: string, label: string, confirm?: string): Html {
  const tone = confirm ? 'danger' : 'plain';
  return actionButton(label, { action: addressOf(at, path), confirm, tone });
}

/** The address of the Drive page, or of a path below it. */
export function addressOf(at: Position, path?: string): string {
  return withQuery(path ? `${CONSOLE_PATH}/${path}` : CONSOLE_PATH, at);
}
