import type { StoredFile } from 'errand-a2a';
import { DriveFile } from './drive.entities.js';
import { Links } from './links.js';
import { idsOf, keyOf, quote, wordsOf } from './names.js';
import { Table } from './table.js';
import type { FileView } from './views.js';

/** Where files arrive, which request they come through and, if more may follow, how soon. */
export type Arrival = { folderId?: string; requestId?: string; quietMs?: number };

/** Several files may have the same name: an upload never replaces one. */
export class Files extends Table<DriveFile, FileView> {
  protected readonly entity = DriveFile;
  protected readonly kind = 'file';

  /** Records stored blobs as files, and tells those who wait at their folder or request. */
  async add(blobs: readonly StoredFile[], { quietMs, ...place }: Arrival): Promise<FileView[]> {
    const rows = blobs.map((blob) =>
      this.newRow({ ...blob, ...place, nameKey: keyOf(blob.name), words: wordsOf(blob.name) }),
    );
    await this.space.manager.insert(DriveFile, rows);
    const files = rows.map((row) => this.toView(row));
    if (place.requestId) await this.emit('drive.uploaded', place.requestId, { files, quietMs });
    if (place.folderId) await this.emit('drive.landed', place.folderId, { files, quietMs });
    return files;
  }

  async move(files: readonly FileView[], folderId: string, byTask?: string): Promise<FileView[]> {
    const moved = (file: FileView): FileView => ({ ...file, folderId });
    const landed = files.filter((file) => file.folderId !== folderId).map(moved);
    if (landed.length > 0) {
      await this.space.manager.update(DriveFile, idsOf(landed), { folderId });
      await this.emit('drive.landed', folderId, { files: landed, byTask });
    }
    return files.map(moved);
  }

  /** Its links and notes go with it. Its bytes go once this has committed. */
  async remove(id: string): Promise<void> {
    const { name, key } = await this.stored(id, { lock: true });
    await new Links(this.space).closeAll({ fileId: id }, `The file ${quote(name)} was deleted`);
    await this.space.manager.delete(DriveFile, id);
    await this.space.blobs.removeWith(this.space.manager, [key]);
  }

  protected toView({ id, name, mediaType, size, folderId, createdAt }: DriveFile): FileView {
    return { id, name, mediaType, size, folderId, createdAt: createdAt.toISOString() };
  }
}
