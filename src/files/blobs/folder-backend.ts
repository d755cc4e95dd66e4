import { createWriteStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Logger } from '@nestjs/common';
import { flushFolder } from '../../database/embedded/durable-files.js';
import { BlobBackend, type ByteRange } from './blob-backend.js';

/** Another replica may share the folder, so only a file that has long been still is abandoned. */
const ABANDONED_AFTER_MS = 24 * 3_600_000;

const SHARE_IT =
  'With more than one replica, set BLOB_S3_BUCKET, or set BLOB_DIR to a folder that they all share.';

/** Blobs as files in one folder. Each is written aside, and moved into place once it is whole. */
export class FolderBackend extends BlobBackend {
  private readonly incoming: string;
  private warned = false;

  constructor(
    private readonly folder: string,
    readonly shared: boolean,
  ) {
    super();
    this.incoming = join(folder, 'incoming');
  }

  async write(key: string, bytes: Readable): Promise<void> {
    this.warnUnlessShared();
    await mkdir(this.incoming, { recursive: true, mode: 0o700 });
    const partial = join(this.incoming, key);
    const file = await open(partial, 'wx', 0o600);
    await pipeline(bytes, createWriteStream(partial, { fd: file, flush: true }));
    await rename(partial, join(this.folder, key));
    // A rename outlasts a power cut only once its folder is on disk.
    await flushFolder(this.folder);
  }

  async open(key: string, range?: ByteRange): Promise<Readable> {
    return (await open(await this.pathOf(key))).createReadStream(range);
  }

  remove(key: string): Promise<void> {
    return rm(join(this.folder, basename(key)), { force: true });
  }

  removeUnfinished(key: string): Promise<void> {
    return rm(join(this.incoming, basename(key)), { force: true });
  }

  override async pathOf(key: string): Promise<string> {
    const path = join(this.folder, basename(key));
    await stat(path).catch((cause: Error) => {
      throw new Error(`A stored file cannot be read (${cause.message}). ${SHARE_IT}`, { cause });
    });
    return path;
  }

  /** Removes old halves of uploads that the database does not know of, as after a restore. */
  async sweep(): Promise<void> {
    for (const name of await readdir(this.incoming).catch(() => [])) {
      const file = await stat(join(this.incoming, name)).catch(() => undefined);
      if (file && Date.now() - file.mtimeMs > ABANDONED_AFTER_MS) await this.removeUnfinished(name);
    }
  }

  /** Not at boot, because most agents never store a file. */
  private warnUnlessShared(): void {
    if (this.shared || this.warned) return;
    this.warned = true;
    const problem = `Files are kept in ${this.folder}, which other replicas cannot see.`;
    new Logger('Files').warn(`${problem} ${SHARE_IT}`);
  }
}
