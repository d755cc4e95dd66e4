import { Injectable } from '@nestjs/common';
import { Database, LinkLimiter } from 'errand-a2a';
import type { Request } from 'express';
import { IsNull } from 'typeorm';
import { isLinkToken } from '../../shared/link-token.js';
import { DriveSettings } from '../drive-settings.js';
import { type DriveFile, DriveLink, type LinkKind } from '../store/drive.entities.js';
import type { Drive } from '../store/drives.js';
import { notFound } from '../store/names.js';

/** An unknown link and a revoked one look the same. */
const LINK_GONE = 'This link does not work. Ask whoever sent it for a new one.';

/** Turns the secret in a public URL into its link, which also says whose drive may be opened. */
@Injectable()
export class PublicLinks {
  constructor(
    private readonly database: Database,
    private readonly limiter: LinkLimiter,
    private readonly settings: DriveSettings,
  ) {}

  /** Every try counts against its address, whether or not there is such a link. */
  async find(request: Request, kind: LinkKind): Promise<DriveLink> {
    const token = String(request.params.token);
    const perMinute = this.settings.DRIVE_LINK_RATE_LIMIT;
    if (request.method === 'POST') {
      this.limiter.consume(request, 'drive-posts', Math.ceil(perMinute / 10));
    } else {
      this.limiter.consume(request, 'drive-views', perMinute);
    }
    const where = { kind, token, revokedAt: IsNull() };
    const link =
      isLinkToken(token) && (await this.database.orm.manager.findOneBy(DriveLink, where));
    if (!link) throw notFound(LINK_GONE);
    return link;
  }
}

/** Keeps the link from being revoked until the transaction ends, and throws if it already is. */
export async function holdOpen({ links }: Drive, { id }: DriveLink): Promise<void> {
  const { revoked } = await links.get(id, { lock: true });
  if (revoked) throw notFound(LINK_GONE);
}

/** The file, if the link leads to it or to the folder that it is in now. */
export async function fileBehind(
  { files }: Drive,
  link: DriveLink,
  id: string = link.fileId!,
): Promise<DriveFile> {
  const file = await files.find(id);
  const reachable = link.folderId ? file?.folderId === link.folderId : id === link.fileId;
  if (!file || !reachable) throw notFound(LINK_GONE);
  return file;
}
