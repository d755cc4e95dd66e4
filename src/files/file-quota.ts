import { Injectable } from '@nestjs/common';
import { Clock } from '../config/clock.js';
import { FileSettings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Sql, Statement } from '../database/sql.js';
import { A2aError } from '../protocol/errors.js';
import { formatBytes } from './blobs/byte-size.js';

const USED: Statement = {
  name: 'files.used',
  text: `
    SELECT coalesce(sum(size), 0)::float8 AS bytes FROM errand.files
    WHERE account_id = $1 AND id <> $2 AND (expires_at > $3) IS NOT FALSE`,
};

const LOCK_ACCOUNT: Statement = {
  name: 'files.lock-account',
  text: `SELECT pg_advisory_xact_lock(hashtextextended('errand.files ' || $1, 0))`,
};

/** Counts one file against its account's quota while it arrives. */
export interface QuotaMeter {
  /** Throws if so many more bytes would not fit. */
  requireRoom(bytes: number): void;
  count(source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  close(): void;
}

/** Holds each account's files to the quota. */
@Injectable()
export class FileQuota {
  /** By account, the bytes that are arriving at this replica. */
  private readonly arriving = new Map<string, number>();

  constructor(
    private readonly config: FileSettings,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Stops a file early that cannot fit, so that many at once do not fill the store either. */
  async meter(accountId: string, fileId: string): Promise<QuotaMeter> {
    const used = await this.used(this.database, accountId, fileId);
    let counted = 0;
    const arriving = (): number => this.arriving.get(accountId) ?? 0;
    const requireRoom = (bytes: number): void => this.requireWithin(used + arriving(), bytes);
    const add = (bytes: number): void => {
      counted += bytes;
      this.arriving.set(accountId, arriving() + bytes);
      if (arriving() === 0) this.arriving.delete(accountId);
    };
    let closed = false;
    const close = (): void => {
      closed = true;
      add(-counted);
    };
    async function* count(source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of source) {
        try {
          requireRoom(chunk.length);
        } catch (error) {
          // At once, or the files that arrive beside it would be refused for its sake.
          close();
          throw error;
        }
        if (!closed) add(chunk.length);
        yield chunk;
      }
    }
    return { requireRoom, count, close };
  }

  /** The check that decides. It holds the account's lock until `tx` ends. */
  async admit(tx: Sql, accountId: string, file: { id: string; size: number }): Promise<void> {
    await tx.query(LOCK_ACCOUNT, [accountId]);
    this.requireWithin(await this.used(tx, accountId, file.id), file.size);
  }

  /** What the account's files take, without the one that `fileId` is about to replace. */
  private async used(sql: Sql, accountId: string, fileId: string): Promise<number> {
    const values = [accountId, fileId, new Date(this.clock.now())];
    return (await sql.query<{ bytes: number }>(USED, values))[0]!.bytes;
  }

  private requireWithin(used: number, bytes: number): void {
    const quota = this.config.fileQuotaBytes;
    if (used + bytes <= quota) return;
    throw new A2aError(
      'FILE_QUOTA_EXCEEDED',
      `The file does not fit in the account's quota of ${formatBytes(quota)}, and was not kept. ` +
        'Delete uploads or finished tasks to make room.',
      { metadata: { quotaBytes: String(quota) } },
    );
  }
}
