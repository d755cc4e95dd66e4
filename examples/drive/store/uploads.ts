import { Injectable } from '@nestjs/common';
import { FileTransfers, type Upload } from 'errand-a2a';
import type { Request } from 'express';
import { DriveSettings } from '../drive-settings.js';
import { type Drive, Drives } from './drives.js';
import type { Arrival } from './files.js';
import { BATCH, type Owner } from './table.js';
import type { FileView } from './views.js';

/** Decides where an upload goes, in the transaction that records it. It may still refuse. */
type Placer = (drive: Drive, fields: Upload['fields']) => Promise<Arrival>;

/** Bytes are stored first, outside any transaction; then the files and their events commit. */
@Injectable()
export class Uploads {
  readonly maxBytes: number;

  constructor(
    private readonly drives: Drives,
    private readonly transfers: FileTransfers,
    settings: DriveSettings,
  ) {
    this.maxBytes = settings.DRIVE_MAX_UPLOAD_BYTES;
  }

  async receive(request: Request, owner: Owner, place: Placer): Promise<FileView[]> {
    const limits = { maxBytes: this.maxBytes, maxFiles: BATCH };
    return this.record(await this.transfers.receiveFiles(request, limits), owner, place);
  }

  async record({ files, fields }: Upload, owner: Owner, place: Placer): Promise<FileView[]> {
    let written = false;
    try {
      return await this.drives.open(owner, async (drive) => {
        const added = await drive.files.add(files, await place(drive, fields));
        written = true;
        return added;
      });
    } catch (error) {
      // A commit whose answer was lost may have happened, and then its files need their bytes.
      if (!written) await this.transfers.discard(files);
      throw error;
    }
  }
}

/** This folder, which is made if need be, or none. */
export async function inFolder({ folders }: Drive, reference?: string): Promise<Arrival> {
  return reference ? { folderId: (await folders.ensure(reference)).folder.id } : {};
}
