import { MAX_NAME_LENGTH, oneLine, Refusal } from 'errand-a2a';
import { DriveFile, DriveFolder } from './drive.entities.js';
import { Links } from './links.js';
import { isId, keyOf, quote } from './names.js';
import { Table } from './table.js';
import type { FolderView } from './views.js';

/** Folders do not nest, and their names are unique whatever the case. */
export class Folders extends Table<DriveFolder, FolderView> {
  protected readonly entity = DriveFolder;
  protected readonly kind = 'folder';

  /** Finds the folder, or makes one of that name. */
  async ensure(reference: string): Promise<{ folder: FolderView; created: boolean }> {
    const name = oneLine(reference);
    if (!name || [...name].length > MAX_NAME_LENGTH) {
      throw new Refusal('BAD_NAME', `A folder's name has 1 to ${MAX_NAME_LENGTH} characters.`);
    }
    const row = this.newRow({ name, nameKey: keyOf(name) });
    if (!isId('folder', name)) {
      const insert = this.space.manager.createQueryBuilder().insert().into(DriveFolder);
      await insert.values(row).orIgnore().execute();
    }
    const folder = await this.get(name, { lock: true });
    return { folder, created: folder.id === row.id };
  }

  async remove(reference: string): Promise<void> {
    const { id, name } = await this.get(reference, { lock: true });
    if (await this.space.manager.existsBy(DriveFile, { folderId: id })) {
      const message = `The folder ${quote(name)} holds files. Move or delete them first.`;
      throw new Refusal('FOLDER_NOT_EMPTY', message, { httpStatus: 409 });
    }
    const why = `The folder ${quote(name)} was deleted`;
    await new Links(this.space).closeAll({ folderId: id }, why);
    await this.emit('drive.closed', id, { why });
    await this.space.manager.delete(DriveFolder, id);
  }

  protected override named(name: string): { nameKey: string } {
    return { nameKey: keyOf(name) };
  }

  protected toView({ id, name, createdAt }: DriveFolder): FolderView {
    return { id, name, createdAt: createdAt.toISOString() };
  }
}
