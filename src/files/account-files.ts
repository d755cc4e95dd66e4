import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { idPattern, newId } from '../accounts/prefixed-id.js';
import { Clock } from '../config/clock.js';
import { FileSettings } from '../config/settings.js';
import { Database, sqlOf } from '../database/database.js';
import type { Sql } from '../database/sql.js';
import { SweepEvery } from '../database/sweep.js';
import { A2aError } from '../protocol/errors.js';
import { BlobStore, type Put, type StoredFile } from './blobs/blob-store.js';
import { LooseBlobs } from './blobs/loose-blobs.js';
import { FileQuota } from './file-quota.js';
import * as records from './file-records.js';
import type { FileHolder, FileReader, FileRecord } from './file-records.js';

const FILE_ID = idPattern('file');
const SWEEP_EVERY_MS = 10_000;

/** What is known of a file before its bytes. */
export interface NewFile {
  readonly caller: FileReader['caller'];
  /** About how many bytes will come, so that too many are refused at once. */
  readonly announced?: number;
  /** Gives the file to a task at once. One that an earlier attempt stored as `id` is replaced. */
  readonly madeBy?: { id: string; task: FileHolder; attempt: number; signal: AbortSignal };
}

/** The error for a file that does not exist or is someone else's; the two look the same. */
export function fileNotFound(): A2aError {
  return new A2aError('NOT_FOUND', 'No such file. It has expired, or belongs to someone else.');
}

/** The files of accounts: uploads, until they expire or a task takes them, and the files of tasks. */
@Injectable()
export class AccountFiles {
  constructor(
    private readonly config: FileSettings,
    private readonly database: Database,
    private readonly blobs: BlobStore,
    private readonly loose: LooseBlobs,
    private readonly quota: FileQuota,
    private readonly clock: Clock,
  ) {}

  @SweepEvery(SWEEP_EVERY_MS)
  async sweep(): Promise<void> {
    while (await this.delete((tx) => records.deleteExpiredUploads(tx, this.now())));
  }

  /** Stores the one file that `receive` puts. */
  async add(
    { caller, announced = 0, madeBy }: NewFile,
    receive: (put: Put, maxBytes: number) => Promise<StoredFile>,
  ): Promise<FileRecord> {
    const { maxFileBytes, uploadLifetime } = this.config;
    const id = madeBy?.id ?? newId('file');
    const meter = await this.quota.meter(caller.accountId, id);
    const store = async (put: Put): Promise<FileRecord> => {
      if (announced <= maxFileBytes) meter.requireRoom(announced);
      const file = await receive((bytes, max) => put(meter.count(bytes), max), maxFileBytes);
      return { ...file, id, expiresAt: new Date(this.clock.now() + uploadLifetime) };
    };
    const record = async (tx: Sql, file: FileRecord): Promise<void> => {
      await this.quota.admit(tx, caller.accountId, file);
      madeBy?.signal.throwIfAborted();
      await this.loose.condemn(
        tx,
        await records.upsertFile(tx, caller, file, madeBy?.attempt ?? 0),
      );
      if (madeBy) await records.attachFiles(tx, madeBy.task, [id]);
    };
    return this.blobs.putAll(store, record).finally(() => meter.close());
  }

  /** Those of `ids` that the reader may have. */
  readable(reader: FileReader, ids: string[], sql: Sql = this.database): Promise<FileRecord[]> {
    const wellFormed = ids.filter((id) => FILE_ID.test(id));
    return records.readableFiles(sql, reader, wellFormed, this.now());
  }

  async get(reader: FileReader, id: string): Promise<FileRecord> {
    const [file] = await this.readable(reader, [id]);
    if (!file) throw fileNotFound();
    return file;
  }

  async ofTask(id: string, taskId: string): Promise<FileRecord> {
    const file = await records.fileOfTask(this.database, id, taskId);
    if (!file) throw fileNotFound();
    return file;
  }

  async ofAnyTask(id: string, accountId: string): Promise<FileRecord> {
    const file = FILE_ID.test(id) && (await records.fileOfAnyTask(this.database, id, accountId));
    if (!file) throw fileNotFound();
    return file;
  }

  /** Keeps files for as long as the task. It checks only that they are of the task's account. */
  attach(tx: Sql, task: FileHolder, ids: readonly string[]): Promise<void> {
    return records.attachFiles(tx, task, ids);
  }

  /** Removes those of these files that no task has. Gives whether there were any. */
  removeUploads(ids: readonly string[]): Promise<boolean> {
    return this.delete((tx) => records.deleteUploads(tx, ids));
  }

  /** Removes the files that only these tasks have, in the transaction that removes the tasks. */
  async removeOfTasks(manager: EntityManager, taskIds: readonly string[]): Promise<void> {
    await this.blobs.removeWith(manager, await records.deleteFilesOfTasks(sqlOf(manager), taskIds));
  }

  private async delete(rows: (tx: Sql) => Promise<string[]>): Promise<boolean> {
    const any = await this.database.transaction(async (tx) => {
      const keys = await rows(tx);
      await this.loose.condemn(tx, keys);
      return keys.length > 0;
    });
    if (any) void this.loose.sweep();
    return any;
  }

  private now(): Date {
    return new Date(this.clock.now());
  }
}
