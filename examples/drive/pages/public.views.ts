import {
  actionButton,
  banner,
  button,
  card,
  emptyState,
  field,
  form,
  formatBytes,
  html,
  page,
  previewKind,
  table,
  time,
} from 'errand-a2a';
import type { Column, Html, PageOptions, PageResult } from 'errand-a2a';
import type { DriveLink } from '../store/drive.entities.js';
import { pathOf } from '../store/links.js';
import { MAX_AUTHOR_LENGTH, MAX_NOTE_LENGTH } from '../store/notes.js';
import { BATCH } from '../store/table.js';
import type { FileView, NoteView, Page } from '../store/views.js';
import { anchor, bdi, notesCard, older } from './components.js';

type Shown = Pick<FileView, 'id' | 'name' | 'size' | 'mediaType'>;

/** What a reviewer typed, and why it was not taken. */
type Draft = { author?: string; text?: string; problem?: string };

export function uploadPage(link: DriveLink, maxBytes: number, hasSent: boolean): PageResult {
  const limits = `Send up to ${BATCH} files and ${formatBytes(maxBytes)} at a time.`;
  const attributes = {
    multiple: true,
    'data-max-bytes': maxBytes,
    'data-max-files': BATCH,
    'data-limits': limits,
  };
  const files = field({
    label: 'Files',
    name: 'file',
    type: 'file',
    required: true,
    hint: limits,
    attributes,
  });
  const done = actionButton("I'm done", { action: `${pathOf(link)}/done`, tone: 'primary' });
  const ask = html`<p>Is that everything? If not, send the rest below.</p>`;
  const send = button('Send', { tone: hasSent ? 'plain' : 'primary' });
  const hidden = { more: 'maybe' };
  const upload = form({ action: pathOf(link), upload: true, hidden }, [files, send]);
  return page({
    title: `Send ${link.title}`,
    lead: 'Choose files, or drop them on the box.',
    narrow: true,
    assets: ['drive.css', 'drive-upload.js'],
    body: [hasSent && card({ body: [ask, done] }), card({ body: upload })],
  });
}

export function filePage(link: DriveLink, file: Shown): PageResult {
  const back = link.folderId && html`<p>${anchor(pathOf(link), ['← ', bdi(link.title)])}</p>`;
  return page({ ...heading(link, file), body: [back, stage(link, file)] });
}

export function folderPage(link: DriveLink, files: Page<FileView>): PageResult {
  const columns: Column<FileView>[] = [
    { label: 'Name', cell: ({ id, name }) => anchor(`${pathOf(link)}/${id}`, bdi(name)) },
    { label: 'Size', cell: ({ size }) => formatBytes(size) },
    { label: 'Added', cell: ({ createdAt }) => time(createdAt) },
  ];
  const list = table(files.items, columns, emptyState('This folder has no files yet'));
  const body = card({ body: [list, older(files, pathOf(link), 'before')] });
  return page({ title: link.title, lead: 'A shared folder', body });
}

export function reviewPage(
  link: DriveLink,
  file: Shown,
  notes: Page<NoteView>,
  draft: Draft = {},
): PageResult {
  const write = form({ action: pathOf(link) }, [
    draft.problem && banner(draft.problem, 'bad'),
    field({
      label: 'Your name',
      name: 'author',
      value: draft.author,
      attributes: { maxlength: MAX_AUTHOR_LENGTH, autocomplete: 'name', dir: 'auto' },
    }),
    field({
      label: 'Note',
      name: 'text',
      type: 'textarea',
      value: draft.text,
      required: true,
      hint: 'Everyone with this link can read it.',
      attributes: { maxlength: MAX_NOTE_LENGTH, dir: 'auto' },
    }),
    button('Add note'),
  ]);
  const written = notesCard(notes, older(notes, pathOf(link), 'before'));
  const body = html`<div class="drive-review">
    ${stage(link, file)}
    <div class="stack">${card({ body: write })} ${written}</div>
  </div>`;
  return page({ ...heading(link, file), body, status: draft.problem ? 400 : 200 });
}

function heading(link: DriveLink, file: Shown): Omit<PageOptions, 'body'> {
  return {
    title: file.name,
    lead: formatBytes(file.size),
    actions: download(link, file, 'Download'),
    assets: ['drive.css', 'drive-preview.js'],
  };
}

function download(link: DriveLink, file: Shown, label: string): Html {
  const href = `${contentPath(link, file)}?download=1`;
  return anchor(href, label, link.kind === 'share' ? 'button primary' : 'button');
}

function stage(link: DriveLink, file: Shown): Html {
  const source = contentPath(link, file);
  const previews = {
    image: html`<img src="${source}" alt="${file.name}" />`,
    video: html`<video src="${source}" controls playsinline preload="metadata"></video>`,
    audio: html`<audio src="${source}" controls preload="metadata"></audio>`,
  };
  const kind = previewKind(file.mediaType);
  const verb = kind === 'image' ? 'show' : 'play';
  const why = kind ? `Your browser cannot ${verb} this file` : 'This kind of file has no preview';
  return html`<div class="drive-stage">
    ${kind && previews[kind]}
    <div class="drive-no-preview" role="status" ${kind && 'hidden'}>
      ${emptyState(why, download(link, file, 'Download it'))}
    </div>
  </div>`;
}

function contentPath(link: DriveLink, file: Shown): string {
  return `${pathOf(link)}/${file.id}/content`;
}
