import { Any, IsNull, type FindOptionsWhere } from 'typeorm';
import { oneLine } from 'errand-a2a';
import { isLinkToken, newLinkToken, tokenOf } from '../../shared/link-token.js';
import { inDoubt, type Candidate } from './doubt.js';
import { DriveLink, type LinkKind } from './drive.entities.js';
import { EXPOSURES } from './exposures.js';
import { LINK_NAMES, quote } from './names.js';
import { Table } from './table.js';
import type { ExposureView, LinkView, Page } from './views.js';

/** What a link leads to. */
export type LinkTarget = { fileId?: string; folderId?: string };

/** Public links. Whoever has a link's URL can use it until it is revoked. */
export class Links extends Table<DriveLink, LinkView> {
  protected readonly entity = DriveLink;
  protected readonly kind = 'link';

  /** Those that still work. */
  override list(target: LinkTarget, pageToken?: string): Promise<Page<LinkView>> {
    return super.list({ ...target, revokedAt: IsNull() }, pageToken);
  }

  /** All that still work and fit, newest first. */
  async all(where: FindOptionsWhere<DriveLink>): Promise<LinkView[]> {
    const links = await this.rows({ ...where, revokedAt: IsNull() });
    return links.map((link) => this.toView(link));
  }

  /** Each way in which an open link leads to one of these files or folders. */
  async exposing(ids: readonly string[]): Promise<ExposureView[]> {
    type Way = Omit<ExposureView, 'link'> & { linkId: string };
    const ways = await this.space.manager.query<Way[]>(EXPOSURES, [ids]);
    const open = await this.all({ id: Any(ways.map(({ linkId }) => linkId)) });
    const byId = new Map(open.map((link) => [link.id, link]));
    return ways.flatMap(({ linkId, ...way }) => {
      const link = byId.get(linkId);
      return link ? { ...way, link } : [];
    });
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
    const link = this.newRow({ kind, token: newLinkToken(), title: oneLine(title), ...target });
    await this.space.manager.insert(DriveLink, link);
    return this.toView(link);
  }

  /** Counts an open, and tells those who wait for someone to open the file or folder it `shows`. */
  async recordOpen({ id }: DriveLink, shows?: { id: string; name: string }): Promise<void> {
    const change = { opens: () => 'opens + 1', lastOpenedAt: this.now() };
    await this.space.manager.update(DriveLink, id, change);
    if (shows) await this.emit('drive.opened', shows.id, { id: shows.id, name: shows.name });
  }

  /** Tells those who wait at a request, or at its folder, how long to wait for more files. */
  async announceSending({ id, folderId }: DriveLink, quietMs: number): Promise<void> {
    for (const key of folderId ? [id, folderId] : [id]) {
      await this.emit('drive.sending', key, { quietMs });
    }
  }

  async revoke(reference: string): Promise<LinkView> {
    const link = await this.get(reference, { lock: true });
    await this.closeAll({ id: link.id }, `The link for ${quote(link.title)} was revoked`);
    return { ...link, revoked: true };
  }

  /** Revokes links, and ends the waits that depend on them. */
  async closeAll(which: LinkTarget | { id: string }, why: string): Promise<void> {
    for (const { id } of await this.rows({ ...which, revokedAt: IsNull() }, { lock: true })) {
      await this.space.manager.update(DriveLink, id, { revokedAt: this.now() });
      await this.emit('drive.closed', id, { why });
    }
  }

  /** A link is also known by its URL. */
  protected override named(url: string): { token: string } | undefined {
    return isLinkToken(tokenOf(url)) ? { token: tokenOf(url) } : undefined;
  }

  protected toView(link: DriveLink): LinkView {
    const { id, kind, title, fileId, folderId, opens } = link;
    const url = this.space.config.publicUrl + pathOf(link);
    const lastOpenedAt = link.lastOpenedAt?.toISOString() ?? null;
    const revoked = link.revokedAt !== null;
    const createdAt = link.createdAt.toISOString();
    return { id, kind, url, title, fileId, folderId, opens, lastOpenedAt, revoked, createdAt };
  }
}

/** The id of the file or the folder that a share link or a review link shows. */
export function shownBy({ fileId, folderId }: Partial<LinkView>): string {
  return fileId ?? folderId!;
}

export function toCandidate({ id, kind, title, url }: LinkView): Candidate {
  return { ids: [id], name: title, detail: `${LINK_NAMES[kind].toLowerCase()} ${url}` };
}

/** Where a link's page is served. */
export function pathOf({ kind, token }: Pick<DriveLink, 'kind' | 'token'>): string {
  return `/drive/${kind}/${token}`;
}
