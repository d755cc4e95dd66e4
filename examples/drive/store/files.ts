import type { StoredFile } from 'errand-a2a';
import { DriveFile } from './drive.entities.js';
import type { Links } from './links.js';
import type { Lookup } from './lookup.js';
import { idsOf, isId, keyOf, notFound, quote, wordsOf } from './names.js';
import type { Space } from './space.js';
import type { FileView, Page } from './views.js';

/** Where files are, or where they came from. */
export type Place = { folderId?: string; requestId?: string };

/** Where files arrive and, if more may follow, how soon. */
export type Arrival = Place & { readonly quietMs?: number };

/** Several files may have the same name: an upload never replaces one. */
export class Files {
  constructor(
    private readonly space: Space,
    private readonly links: Links,
    private readonly lookup: Lookup,
  ) {}

  list(place: Place, pageToken?: string): Promise<Page<FileView>> {
    return this.space.page(DriveFile, place, toView, pageToken);
  }

  /** How many files came through each of these request links. */
  countsAt(requestIds: string[]): Promise<Map<string, number>> {
    return this.space.count(DriveFile, 'requestId', requestIds);
  }

  /** The file with the key of its bytes, which no caller is ever shown. */
  async find(id: string, { lock = false } = {}): Promise<DriveFile | undefined> {
    const [file] = isId('file', id) ? await this.space.find(DriveFile, { id }, { lock }) : [];
    return file;
  }

  async stored(id: string, options?: { lock: boolean }): Promise<DriveFile> {
    const file = await this.find(id, options);
    if (!file) throw notFound(`There is no file ${quote(id)}.`);
    return file;
  }

  async get(id: string): Promise<FileView> {
    return toView(await this.stored(id));
  }

  /** The one file that this id or name means. */
  async resolve(reference: string): Promise<FileView> {
    const [id] = await this.lookup.fileIds(reference, false);
    return this.get(id!);
  }

  /** Each file once, in the order asked. */
  async resolveAll(references: readonly string[]): Promise<FileView[]> {
    const files = new Map<string, FileView>();
    for (const reference of references) {
      for (const id of await this.lookup.fileIds(reference, true)) {
        files.set(id, await this.get(id));
      }
    }
    return [...files.values()];
  }

  /** Records stored blobs as files, and tells those who wait at their folder or request. */
  async add(blobs: readonly StoredFile[], { quietMs, ...place }: Arrival): Promise<FileView[]> {
    const rows = blobs.map((blob) => {
      const searchable = { nameKey: keyOf(blob.name), words: wordsOf(blob.name) };
      return this.space.newRow(DriveFile, 'file', { ...blob, ...searchable, ...place });
    });
    const { folderId, requestId } = place;
    await this.space.manager.insert(DriveFile, rows);
    const files = rows.map(toView);
    if (requestId) await this.space.emit('drive.uploaded', requestId, { files, quietMs });
    if (folderId) await this.space.emit('drive.landed', folderId, { files, quietMs });
    return files;
  }

  async move(files: readonly FileView[], folderId: string, byTask?: string): Promise<FileView[]> {
    const moved = (file: FileView): FileView => ({ ...file, folderId });
    const landed = files.filter((file) => file.folderId !== folderId).map(moved);
    if (landed.length > 0) {
      await this.space.manager.update(DriveFile, idsOf(landed), { folderId });
      await this.space.emit('drive.landed', folderId, { files: landed, byTask });
    }
    return files.map(moved);
  }

  /** Its links and notes go with it. Its bytes go once this has committed. */
  async remove(id: string): Promise<void> {
    const { name, key } = await this.stored(id, { lock: true });
    await this.links.closeAll({ fileId: id }, `The file ${quote(name)} was deleted`);
    await this.space.manager.delete(DriveFile, id);
    await this.space.services.blobs.removeWith(this.space.manager, [key]);
  }
}

function toView({ id, name, mediaType, size, folderId, createdAt }: DriveFile): FileView {
  return { id, name, mediaType, size, folderId, createdAt: createdAt.toISOString() };
}
