import { In, Not } from 'typeorm';
import { DriveFile, DriveFolder, DriveRendition } from './drive.entities.js';
import type { Links } from './links.js';
import { idsOf } from './names.js';
import type { Space } from './space.js';
import type { ExposureView, LinkView } from './views.js';

/** Finds every open link that shows a file or a folder, since its own links are not the only way. */
export class Exposures {
  constructor(
    private readonly space: Space,
    private readonly links: Links,
  ) {}

  async of(
    targets: readonly Partial<Pick<LinkView, 'fileId' | 'folderId'>>[],
  ): Promise<ExposureView[]> {
    const fileIds = targets.flatMap(({ fileId }) => fileId ?? []);
    const folderIds = targets.flatMap(({ folderId }) => folderId ?? []);
    const found = await this.ofFiles(await this.space.find(DriveFile, { id: In(fileIds) }));
    for (const folder of await this.space.find(DriveFolder, { id: In(folderIds) })) {
      found.push(...(await this.ofFolder(folder)));
    }
    return found;
  }

  private async ofFiles(files: readonly DriveFile[]): Promise<ExposureView[]> {
    const renditions = await this.space.find(DriveRendition, { sourceId: In(idsOf(files)) });
    const copyIds = renditions.flatMap(({ fileId }) => fileId ?? []);
    const copies = await this.space.find(DriveFile, { id: In(copyIds) });
    const links = await this.showing([...files, ...copies]);
    return files.flatMap((file) => {
      const isCopy = ({ id }: DriveFile): boolean =>
        renditions.some(({ sourceId, fileId }) => sourceId === file.id && fileId === id);
      const itsCopies = copies.filter(isCopy);
      return links.flatMap((link): ExposureView[] => {
        const { id, name } = file;
        if (shows(link, file)) return [{ id, name, through: link.fileId ? 'own' : 'folder', link }];
        const showsCopy = itsCopies.some((copy) => shows(link, copy));
        return showsCopy ? [{ id, name, through: 'copy', link }] : [];
      });
    });
  }

  private async ofFolder({ id, name }: DriveFolder): Promise<ExposureView[]> {
    const own = await this.links.all({ folderId: id });
    const inside = await this.links.toFilesIn(id);
    return [...own, ...inside].map((link) => {
      const direct = link.kind === 'request' ? 'uploads' : 'own';
      return { id, name, through: link.fileId ? 'contents' : direct, link };
    });
  }

  /** An upload link never shows what is in its folder. */
  private async showing(files: readonly DriveFile[]): Promise<LinkView[]> {
    const folderId = In(files.flatMap(({ folderId }) => folderId ?? []));
    return [
      ...(await this.links.all({ folderId, kind: Not('request') })),
      ...(await this.links.all({ fileId: In(idsOf(files)) })),
    ];
  }
}

function shows(link: LinkView, file: DriveFile): boolean {
  return link.fileId ? link.fileId === file.id : link.folderId === file.folderId;
}
