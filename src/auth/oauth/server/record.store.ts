import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import type { AdapterPayload } from 'oidc-provider';
import { Database } from '../../../database/database.js';
import type { Sql, Statement } from '../../../database/sql.js';
import { hashSecret } from '../../secrets.js';

const SWEEP_MS = 10 * 60_000;
const SWEEP_ROWS = 5000;

/** Past this, registering an app forgets the oldest that nobody has allowed yet. */
const MAX_UNUSED_CLIENTS = 10_000;
const UNUSED_CLIENT_SECONDS = 7 * 24 * 3600;

/** An app's parallel calls each refresh the same token, and none of them is a thief. */
const REUSE_SECONDS = 30;

/** Whether presenting the record `r` now would be a second use. */
const SPENT = `
  r.consumed_at IS NOT NULL AND (r.model <> 'RefreshToken'
    OR r.consumed_at <= now() - make_interval(secs => ${REUSE_SECONDS}))`;

/** One thing that the provider remembers: a client, a grant, a code or a token. */
export interface StoredRecord {
  readonly id: string;
  readonly payload: AdapterPayload;
  readonly consumed: boolean;
}

/** A record's id is a hash, so the table holds nothing that could be presented. */
export function recordId(model: string, value: string): string {
  return `${model}:${hashSecret(value)}`;
}

const SAVE: Statement = {
  name: 'oauth_records.save',
  text: `
    INSERT INTO errand.oauth_records (id, model, payload, app_id, grant_id, user_code, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7))
    ON CONFLICT (id) DO UPDATE SET payload = excluded.payload, expires_at = excluded.expires_at`,
};

const FIND: Statement = {
  name: 'oauth_records.find',
  text: `
    SELECT r.id, r.payload, (${SPENT}) AS consumed
    FROM errand.oauth_records r LEFT JOIN errand.apps a ON a.id = r.app_id
    WHERE r.id = $1 AND a.revoked_at IS NULL`,
};

const CONSUME: Statement = {
  name: 'oauth_records.consume',
  text: `
    UPDATE errand.oauth_records r SET consumed_at = coalesce(consumed_at, now())
    WHERE id = $1 AND NOT (${SPENT}) RETURNING id`,
};

const REMOVE: Statement = {
  name: 'oauth_records.remove',
  text: `DELETE FROM errand.oauth_records WHERE id = $1 OR grant_id = $1 RETURNING id`,
};

const KEEP: Statement = {
  name: 'oauth_records.keep',
  text: `
    INSERT INTO errand.oauth_records (id, model, payload) VALUES ($1, 'Client', $2)
    ON CONFLICT (id) DO UPDATE SET payload = excluded.payload, expires_at = NULL`,
};

const TRIM_CLIENTS: Statement = {
  name: 'oauth_records.trim_clients',
  text: `
    DELETE FROM errand.oauth_records WHERE expires_at IS NOT NULL AND id IN (
      SELECT id FROM errand.oauth_records WHERE model = 'Client' AND expires_at IS NOT NULL
      ORDER BY expires_at DESC OFFSET ${MAX_UNUSED_CLIENTS})`,
};

const FIND_UNANSWERED: Statement = {
  name: 'oauth_records.find_unanswered',
  text: `SELECT id, payload FROM errand.oauth_records WHERE user_code = $1 AND expires_at > now()`,
};

const ANSWER: Statement = {
  name: 'oauth_records.answer',
  text: `
    UPDATE errand.oauth_records SET payload = $2, user_code = NULL
    WHERE id = $1 AND user_code IS NOT NULL RETURNING id`,
};

/** The margin lets a client be told that its token expired, and not that it is unknown. */
const SWEEP: Statement = {
  name: 'oauth_records.sweep',
  text: `
    DELETE FROM errand.oauth_records WHERE id IN (
      SELECT id FROM errand.oauth_records WHERE expires_at < now() - INTERVAL '10 minutes'
      LIMIT ${SWEEP_ROWS} FOR UPDATE SKIP LOCKED)
    RETURNING 1`,
};

/** The built-in authorization server's state. */
@Injectable()
export class RecordStore {
  constructor(private readonly database: Database) {}

  /** Keeps no code, token or secret in the clear. */
  async save(
    model: string,
    value: string,
    { jti, userCode, ...payload }: AdapterPayload,
    appId?: string,
    seconds?: number,
  ): Promise<void> {
    if (payload.client_secret) payload.client_secret = hashSecret(payload.client_secret);
    await this.database.query(SAVE, [
      recordId(model, value),
      model,
      JSON.stringify(payload),
      appId,
      payload.grantId && recordId('Grant', payload.grantId),
      userCode && hashSecret(userCode),
      seconds ?? UNUSED_CLIENT_SECONDS,
    ]);
    if (model === 'Client') await this.database.query(TRIM_CLIENTS);
  }

  async find(model: string, value: string): Promise<StoredRecord | undefined> {
    return (await this.database.query<StoredRecord>(FIND, [recordId(model, value)]))[0];
  }

  /** True for the first who tries, and for those who follow a refresh token's first use closely. */
  async consume(model: string, value: string): Promise<boolean> {
    return (await this.database.query(CONSUME, [recordId(model, value)])).length > 0;
  }

  /** A grant takes its codes and tokens with it. Gives the ids of all that went. */
  async remove(model: string, value: string, sql: Sql = this.database): Promise<string[]> {
    const removed = await sql.query<{ id: string }>(REMOVE, [recordId(model, value)]);
    return removed.map(({ id }) => id);
  }

  /** A client is kept for good, as it was when a person last allowed it. */
  async keepClient(clientId: string, metadata: AdapterPayload): Promise<void> {
    await this.database.query(KEEP, [recordId('Client', clientId), JSON.stringify(metadata)]);
  }

  async findUnanswered(userCode: string): Promise<Omit<StoredRecord, 'consumed'> | undefined> {
    return (await this.database.query<StoredRecord>(FIND_UNANSWERED, [hashSecret(userCode)]))[0];
  }

  /** Settles a device's request. False when someone else was first. */
  async answer(id: string, payload: AdapterPayload): Promise<boolean> {
    return (await this.database.query(ANSWER, [id, JSON.stringify(payload)])).length > 0;
  }

  @Interval(SWEEP_MS)
  async sweep(): Promise<void> {
    let removed: unknown[];
    do removed = await this.database.query(SWEEP);
    while (removed.length === SWEEP_ROWS);
  }
}
