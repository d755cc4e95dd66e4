import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import { describeError } from '../../http/describe-error.js';
import { A2aError } from '../../protocol/errors.js';
import { BlobBackend } from './blob-backend.js';

const TICK_MS = 10_000;
const LEASE = `now() + INTERVAL '30 seconds'`;
const PAGE = 100;

const BEGIN: Statement = {
  name: 'loose-blobs.begin',
  text: `INSERT INTO errand.loose_blobs VALUES ($1, TRUE, FALSE, ${LEASE})`,
};

const RENEW: Statement = {
  name: 'loose-blobs.renew',
  text: `UPDATE errand.loose_blobs SET due_at = ${LEASE} WHERE key = ANY($1) AND NOT condemned`,
};

const KEEP: Statement = {
  name: 'loose-blobs.keep',
  text: 'DELETE FROM errand.loose_blobs WHERE key = ANY($1) AND NOT condemned RETURNING key',
};

const CONDEMN: Statement = {
  name: 'loose-blobs.condemn',
  text: 'INSERT INTO errand.loose_blobs SELECT unnest($1::text[]), FALSE, TRUE, now()',
};

/** `$1` is what this replica is writing. A blob that cannot be removed is due again later. */
const CLAIM: Statement = {
  name: 'loose-blobs.claim',
  text: `
    UPDATE errand.loose_blobs SET condemned = TRUE, due_at = now() + INTERVAL '5 minutes'
    WHERE key IN (
      SELECT key FROM errand.loose_blobs WHERE due_at <= now() AND key <> ALL($1)
      ORDER BY due_at LIMIT ${PAGE} FOR UPDATE SKIP LOCKED
    ) RETURNING key, unfinished`,
};

const END_LEASES: Statement = {
  name: 'loose-blobs.end-leases',
  text: 'UPDATE errand.loose_blobs SET due_at = now()',
};

const FORGET: Statement = {
  name: 'loose-blobs.forget',
  text: 'DELETE FROM errand.loose_blobs WHERE key = $1',
};

/**
 * Tracks the blobs that nothing owns, so that no crash leaves one behind: a blob has a row from
 * before its first byte until it is kept, and again from when it is given up until it is gone.
 */
@Injectable()
export class LooseBlobs implements OnApplicationBootstrap {
  private readonly writing = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly backend: BlobBackend,
  ) {}

  /** The embedded database has one process, so no lease of an earlier one is still in use. */
  async onApplicationBootstrap(): Promise<void> {
    if (this.database.embedded) await this.database.query(END_LEASES);
    void this.sweep();
  }

  @SweepEvery(TICK_MS)
  protected async renew(): Promise<void> {
    if (this.writing.size > 0) await this.database.query(RENEW, [[...this.writing]]);
  }

  /** Takes a lease on a new key, and renews it until {@link end}. */
  async begin(key: string): Promise<void> {
    await this.database.query(BEGIN, [key]);
    this.writing.add(key);
  }

  end(keys: readonly string[]): void {
    keys.forEach((key) => this.writing.delete(key));
  }

  /** Hands new blobs over to whatever `tx` records of them. */
  async keep(tx: Sql, keys: readonly string[]): Promise<void> {
    if ((await tx.query(KEEP, [keys])).length < keys.length) {
      throw new A2aError('UNAVAILABLE', 'The server lost track of the file. Send it again.');
    }
  }

  /** Has blobs removed once `tx` has committed. */
  async condemn(tx: Sql, keys: readonly string[]): Promise<void> {
    if (keys.length > 0) await tx.query(CONDEMN, [keys]);
  }

  /** Never rejects: what cannot be removed now keeps its row, and a sweep tries again. */
  async remove(key: string, unfinished: boolean): Promise<void> {
    try {
      await this.backend.remove(key);
      if (unfinished) await this.backend.removeUnfinished(key);
      await this.database.query(FORGET, [key]);
    } catch (error) {
      new Logger('Files').warn(`The blob ${key} is not removed yet: ${describeError(error)}`);
    }
  }

  @SweepEvery(TICK_MS)
  async sweep(): Promise<void> {
    let due: { key: string; unfinished: boolean }[];
    do {
      due = await this.database.query(CLAIM, [[...this.writing]]);
      for (const { key, unfinished } of due) await this.remove(key, unfinished);
    } while (due.length > 0);
  }
}
