import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { afterCommit } from '../../database/after-commit.js';
import { Database, sqlOf } from '../../database/database.js';
import type { Sql } from '../../database/sql.js';
import { BlobBackend, type ByteRange } from './blob-backend.js';
import { tooLarge } from './byte-size.js';
import { LooseBlobs } from './loose-blobs.js';

/** Bytes that the store holds. */
export interface StoredBlob {
  readonly key: string;
  readonly size: number;
}

/** A blob, with what it takes to hand it to a person. */
export interface StoredFile extends StoredBlob {
  readonly name: string;
  readonly mediaType: string;
}

/** Stores a stream under a new key. */
export type Put = (source: AsyncIterable<Uint8Array>, maxBytes: number) => Promise<StoredBlob>;

/** Keeps the bytes of files, and streams them both ways. Names and owners are its users' to keep. */
@Injectable()
export class BlobStore {
  constructor(
    private readonly backend: BlobBackend,
    private readonly loose: LooseBlobs,
    private readonly database: Database,
  ) {}

  /** Stores a stream under a new key. If it breaks off or passes `maxBytes`, nothing is kept. */
  put(source: AsyncIterable<Uint8Array>, { maxBytes }: { maxBytes: number }): Promise<StoredBlob> {
    return this.putAll((put) => put(source, maxBytes));
  }

  /**
   * Keeps all the blobs that `work` puts, or none if it fails or the process ends. `work` must not
   * settle before its puts have. `record` commits together with the keeping.
   * @internal
   */
  async putAll<T>(
    work: (put: Put) => Promise<T>,
    record?: (tx: Sql, result: T) => Promise<void>,
  ): Promise<T> {
    const keys: string[] = [];
    let committing = false;
    try {
      const result = await work(async (source, maxBytes) => {
        const key = randomUUID();
        await this.loose.begin(key);
        keys.push(key);
        return { key, size: await this.write(key, source, maxBytes) };
      });
      await this.database.transaction(async (tx) => {
        await this.loose.keep(tx, keys);
        await record?.(tx, result);
        committing = true;
      });
      return result;
    } catch (error) {
      // A commit whose answer was lost may have happened. If it has not, the leases run out.
      if (!committing) await Promise.all(keys.map((key) => this.loose.remove(key, true)));
      throw error;
    } finally {
      this.loose.end(keys);
    }
  }

  /** Rejects, before giving any bytes, if there is no such blob. */
  open(key: string, range?: ByteRange): Promise<Readable> {
    return this.backend.open(key, range);
  }

  /** Removing a blob that is gone does nothing. */
  remove(key: string): Promise<void> {
    return this.backend.remove(key);
  }

  /** Removes blobs once this transaction, which deletes their owners, has committed, even after a crash. */
  async removeWith(manager: EntityManager, keys: readonly string[]): Promise<void> {
    await this.loose.condemn(sqlOf(manager), keys);
    if (keys.length > 0) afterCommit(manager, () => this.loose.sweep());
  }

  /** For programs that need a path. The file is only for reading, and only until `work` ends. */
  async withLocalFile<T>(key: string, work: (path: string) => T | Promise<T>): Promise<T> {
    if (this.backend.pathOf) return work(await this.backend.pathOf(key));
    const folder = await mkdtemp(join(tmpdir(), 'errand-blob-'));
    try {
      const path = join(folder, 'blob');
      await pipeline(await this.open(key), createWriteStream(path));
      return await work(path);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  private async write(
    key: string,
    source: AsyncIterable<Uint8Array>,
    maxBytes: number,
  ): Promise<number> {
    let size = 0;
    async function* counted(): AsyncGenerator<Uint8Array> {
      for await (const chunk of source) {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        yield chunk;
      }
    }
    await this.backend.write(key, Readable.from(counted(), { objectMode: false }));
    return size;
  }
}
