import { sqlOf, type StoredFile } from 'errand-a2a';
import { DriveRendition, type Shape } from './drive.entities.js';
import { Files } from './files.js';
import { notFound, quote } from './names.js';
import { Table } from './table.js';
import type { FileView, RenditionView } from './views.js';

export const RENDITIONS_QUEUE = 'drive-renditions';

/** The longest side of a rendition, in pixels. */
export const MAX_SIDE = 8192;

/** What came of making a rendition. */
export type RenditionOutcome =
  { image: StoredFile; width: number; height: number } | { error: string };

/** Smaller or converted copies of images. Each is made in the background, and becomes a file. */
export class Renditions extends Table<DriveRendition, RenditionView> {
  protected readonly entity = DriveRendition;
  protected readonly kind = 'rendition';
  private readonly files = new Files(this.space);

  async start(source: FileView, shape: Shape): Promise<RenditionView> {
    const rendition = this.newRow({ sourceId: source.id, sourceName: source.name, shape });
    await this.space.manager.insert(DriveRendition, rendition);
    const job = { data: { renditionId: rendition.id } };
    await this.space.jobs.enqueue(RENDITIONS_QUEUE, [job], sqlOf(this.space.manager));
    return this.toView(rendition);
  }

  /** With its file, once that is ready. */
  override async get(id: string): Promise<RenditionView> {
    const rendition = await this.stored(id);
    return this.toView(rendition, rendition.fileId ? await this.files.get(rendition.fileId) : null);
  }

  async latestOf({ id, name }: FileView): Promise<RenditionView> {
    const [latest] = await this.rows({ sourceId: id }, { take: 1 });
    if (!latest) throw notFound(`No image is being made from ${quote(name)}. Ask for one first.`);
    return this.get(latest.id);
  }

  /** Puts the image beside its source. Gives false if another attempt had finished first. */
  async finish(id: string, outcome: RenditionOutcome): Promise<boolean> {
    const rendition = await this.find(id, { lock: true });
    if (rendition?.state !== 'pending') return false;
    if ('error' in outcome) {
      await this.space.manager.update(DriveRendition, id, { state: 'failed', ...outcome });
    } else {
      const { image, ...size } = outcome;
      const source = await this.files.find(rendition.sourceId);
      const [file] = await this.files.add([image], { folderId: source?.folderId ?? undefined });
      const ready = { state: 'ready', fileId: file?.id, ...size } as const;
      await this.space.manager.update(DriveRendition, id, ready);
    }
    await this.emit('drive.rendered', id, null);
    return true;
  }

  protected toView(rendition: DriveRendition, file: FileView | null = null): RenditionView {
    const { id, sourceId, sourceName, state, width, height, error } = rendition;
    const createdAt = rendition.createdAt.toISOString();
    return { id, sourceId, sourceName, state, file, width, height, error, createdAt };
  }
}
