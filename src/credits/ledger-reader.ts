import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { toPage, type Page, type PageRequest } from '../accounts/page.js';
import { Clock } from '../config/clock.js';
import { Database } from '../database/database.js';
import type { Statement } from '../database/sql.js';
import { dayOf, holderOf } from './holders.js';
import type { EntryKind } from './ledger.store.js';

export const ENTRY_ID = /^\d{1,18}$/;

/** One line of the ledger. Its id rises in the order of an account's commits. */
export class LedgerEntry {
  @ApiProperty({ example: '1042' })
  id!: string;

  @ApiProperty({ enum: ['grant', 'reserve', 'charge', 'release'] })
  kind!: EntryKind;

  @ApiProperty({ type: 'integer', minimum: 1 })
  amount!: number;

  @ApiProperty({ type: String, nullable: true, description: "A step's name, or a grant's note." })
  label!: string | null;

  @ApiProperty({ type: String, nullable: true })
  credentialId!: string | null;

  @ApiProperty({ type: String, nullable: true })
  taskId!: string | null;

  @ApiProperty()
  time!: Date;
}

/** The credits that were charged on one UTC day. */
export class DailyUsage {
  @ApiProperty({ format: 'date', description: 'A UTC day.' })
  day!: string;

  @ApiProperty({ type: 'integer', description: 'What was charged on it.' })
  credits!: number;
}

const ENTRIES = `
  SELECT entry.id::text, kind, amount::float8, label, credential_id AS "credentialId",
    task_id AS "taskId", created_at AS time
  FROM errand.credit_entries entry`;

const OF_TASK: Statement = {
  name: 'credits.of-task',
  text: `
    SELECT * FROM (
      (${ENTRIES} WHERE task_id = $1 ORDER BY entry.id LIMIT $2) UNION
      (${ENTRIES} WHERE task_id = $1 ORDER BY entry.id DESC LIMIT $2)
    ) ends ORDER BY id::bigint`,
};

const PAGE: Statement = {
  name: 'credits.page',
  text: `${ENTRIES}
    WHERE account_id = $1 AND entry.id < coalesce($2::bigint, 9223372036854775807)
    ORDER BY entry.id DESC LIMIT $3`,
};

const USAGE: Statement = {
  name: 'credits.usage',
  text: `
    SELECT to_char($3::date - ago, 'YYYY-MM-DD') AS day, coalesce(charged, 0)::float8 AS credits
    FROM generate_series(0, $4::int - 1) ago
    LEFT JOIN errand.credit_usage used
      ON holder_id = ${holderOf('$2::text')} AND account_id = $1 AND used.day = $3::date - ago
    ORDER BY ago DESC`,
};

/** Reads entries and usage. */
@Injectable()
export class LedgerReader {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Its first and last entries, oldest first. Whoever asks must have checked that they may see it. */
  ofTask(taskId: string, atEachEnd: number = 250): Promise<LedgerEntry[]> {
    return this.database.query<LedgerEntry>(OF_TASK, [taskId, atEachEnd]);
  }

  /** Newest first. */
  async page(accountId: string, { pageSize, pageToken }: PageRequest): Promise<Page<LedgerEntry>> {
    const values = [accountId, pageToken ?? null, pageSize + 1];
    return toPage(await this.database.query<LedgerEntry>(PAGE, values), pageSize);
  }

  /** Each of the last `days` days up to today, for the account or one of its credentials. */
  usage(accountId: string, days: number, credentialId?: string): Promise<DailyUsage[]> {
    const values = [accountId, credentialId ?? accountId, dayOf(this.clock.now()), days];
    return this.database.query<DailyUsage>(USAGE, values);
  }
}
