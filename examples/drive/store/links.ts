import { ILike, IsNull, Raw, type FindOptionsWhere } from 'typeorm';
import { oneLine } from 'errand-a2a';
import { isLinkToken, newLinkToken, tokenOf } from '../../shared/link-token.js';
import { inDoubt, type Candidate } from './doubt.js';
import { DriveFolder, DriveLink, type LinkKind } from './drive.entities.js';
import { isId, keyOf, LINK_NAMES, notFound, quote } from './names.js';
import type { Space } from './space.js';
import type { LinkView, Page } from './views.js';

/** What a link leads to. */
export type LinkTarget = { fileId?: string; folderId?: string };

/** Public links. Whoever has a link's URL can use it until it is revoked. */
export class Links {
  constructor(private readonly space: Space) {}

  /** Those that still work. */
  list(target: LinkTarget, pageToken?: string): Promise<Page<LinkView>> {
    const open = { ...target, revokedAt: IsNull() };
    return this.space.page(DriveLink, open, (link) => this.toView(link), pageToken);
  }

  /** All that still work and fit, newest first. */
  async all(where: FindOptionsWhere<DriveLink>): Promise<LinkView[]> {
    const links = await this.space.find(DriveLink, { ...where, revokedAt: IsNull() });
    return links.map((link) => this.toView(link));
  }

  /** The open links of the files that are in a folder. */
  toFilesIn(folderId: string): Promise<LinkView[]> {
    const inside = (column: string): string =>
      `${column} IN (SELECT id FROM drive.files WHERE folder_id = :folderId)`;
    return this.all({ fileId: Raw(inside, { folderId }) });
  }

  /** By id or by URL, whether or not it is revoked. */
  async get(reference: string, { lock = false } = {}): Promise<LinkView> {
    const token = tokenOf(reference);
    const where = isId('link', reference) ? { id: reference } : isLinkToken(token) && { token };
    const [link] = where ? await this.space.find(DriveLink, where, { lock }) : [];
    if (!link) throw notFound(`There is no link ${quote(reference)}.`);
    return this.toView(link);
  }

  /** The one open file request with this id or title, or else for the folder of this name. */
  async request(reference: string): Promise<LinkView> {
    const literal = oneLine(reference).replace(/[\\%_]/g, '\\$&');
    const named = isId('link', reference) ? { id: reference } : { title: ILike(literal) };
    let matches = await this.all({ ...named, kind: 'request' });
    if (matches.length === 0) {
      const [folder] = await this.space.find(DriveFolder, { nameKey: keyOf(reference) });
      if (folder) matches = await this.all({ folderId: folder.id, kind: 'request' });
    }
    const [link] = this.choose(matches, `open file request ${quote(reference)}`, false);
    if (!link) throw notFound(`There is no open file request ${quote(reference)}.`);
    return link;
  }

  /** Where one link was asked for and several fit, those that the caller has chosen. */
  choose(links: LinkView[], asked: string, several: boolean): LinkView[] {
    const key = `link: ${asked}`;
    const ids = this.space.naming.chosen?.get(key);
    if (ids) return links.filter(({ id }) => ids.includes(id));
    if (links.length < 2) return links;
    const problem = `There is more than one ${asked}.`;
    throw inDoubt({ key, problem, candidates: links.map(toCandidate), several });
  }

  async create(kind: LinkKind, title: string, target: LinkTarget): Promise<LinkView> {
    const fields = { kind, token: newLinkToken(), title: oneLine(title), ...target };
    const link = this.space.newRow(DriveLink, 'link', fields);
    await this.space.manager.insert(DriveLink, link);
    return this.toView(link);
  }

  /** Counts an open, and tells those who wait for someone to open the file or folder it `shows`. */
  async recordOpen({ id }: DriveLink, shows?: { id: string; name: string }): Promise<void> {
    const change = { opens: () => 'opens + 1', lastOpenedAt: this.space.now() };
    await this.space.manager.update(DriveLink, id, change);
    if (shows) await this.space.emit('drive.opened', shows.id, { id: shows.id, name: shows.name });
  }

  /** Tells those who wait at a request, or at its folder, how long to wait for more files. */
  async announceSending({ id, folderId }: DriveLink, quietMs: number): Promise<void> {
    for (const key of folderId ? [id, folderId] : [id]) {
      await this.space.emit('drive.sending', key, { quietMs });
    }
  }

  async revoke(reference: string): Promise<LinkView> {
    const link = await this.get(reference, { lock: true });
    await this.closeAll({ id: link.id }, `The link for ${quote(link.title)} was revoked`);
    return { ...link, revoked: true };
  }

  /** Revokes links, and ends the waits that depend on them. */
  async closeAll(which: LinkTarget | { id: string }, why: string): Promise<void> {
    const open = { ...which, revokedAt: IsNull() };
    for (const { id } of await this.space.find(DriveLink, open, { lock: true })) {
      await this.space.manager.update(DriveLink, id, { revokedAt: this.space.now() });
      await this.space.emit('drive.closed', id, { why });
    }
  }

  private toView(link: DriveLink): LinkView {
    const { id, kind, title, fileId, folderId, opens } = link;
    const url = this.space.services.config.publicUrl + pathOf(link);
    const lastOpenedAt = link.lastOpenedAt?.toISOString() ?? null;
    const revoked = link.revokedAt !== null;
    const createdAt = link.createdAt.toISOString();
    return { id, kind, url, title, fileId, folderId, opens, lastOpenedAt, revoked, createdAt };
  }
}

export function toCandidate({ id, kind, title, url }: LinkView): Candidate {
  return { ids: [id], name: title, detail: `${LINK_NAMES[kind].toLowerCase()} ${url}` };
}

/** Where a link's page is served. */
export function pathOf({ kind, token }: Pick<DriveLink, 'kind' | 'token'>): string {
  return `/drive/${kind}/${token}`;
}
