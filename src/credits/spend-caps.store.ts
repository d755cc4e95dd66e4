import { versionOf } from '../accounts/versions.js';
import type { Caller } from '../auth/caller.js';
import type { Sql, Statement } from '../database/sql.js';
import { CREDENTIALS, dayOf, holderOf, holdersOf } from './holders.js';

export const CAP_PERIODS = ['perTask', 'perDay', 'perMonth'] as const;

export type CapPeriod = (typeof CAP_PERIODS)[number];

/** The most credits for one task, UTC day and UTC month. Null is no cap. */
export type Caps = Readonly<Record<CapPeriod, number | null>>;

export const NO_CAPS: Caps = { perTask: null, perDay: null, perMonth: null };

export function capsVersion(caps: Caps): string {
  return versionOf(...CAP_PERIODS.map((period) => caps[period]));
}

/** Whether a cap or a threshold is raised or removed. Null is no limit. */
export function loosens(before: number | null, after: number | null): boolean {
  return (after ?? Infinity) > (before ?? Infinity);
}

export function loosensCaps(before: Caps, after: Caps): boolean {
  return CAP_PERIODS.some((period) => loosens(before[period], after[period]));
}

/** The caps of an account, a member or a credential, and what counts against them. */
export interface HolderCaps extends Caps {
  readonly holderId: string;
  /** The period's charges, and all open reservations. */
  readonly usedToday: number;
  readonly usedThisMonth: number;
}

/** One cap, and what already counts against it. */
export interface BindingCap {
  readonly holderId: string;
  readonly period: CapPeriod;
  readonly limit: number;
  readonly used: number;
}

const CAP_COLUMNS = `per_task::float8 AS "perTask", per_day::float8 AS "perDay",
  per_month::float8 AS "perMonth"`;

/** Reads one row and at most a month of daily rows for each holder, however long the ledger is. */
function withUse(holders: string, join: 'JOIN' | 'LEFT JOIN'): string {
  return `
    SELECT holders.shown_id AS "holderId", ${CAP_COLUMNS},
      (coalesce(hold.reserved, 0) + coalesce(used.today, 0))::float8 AS "usedToday",
      (coalesce(hold.reserved, 0) + coalesce(used.this_month, 0))::float8 AS "usedThisMonth"
    FROM ${holders}
    ${join} errand.spend_caps cap ON cap.holder_id = holders.holder_id AND cap.account_id = $1
    LEFT JOIN errand.credit_holds hold
      ON hold.holder_id = holders.holder_id AND hold.account_id = $1
    CROSS JOIN LATERAL (
      SELECT sum(charged) FILTER (WHERE day >= $3::date) AS today, sum(charged) AS this_month
      FROM errand.credit_usage
      WHERE holder_id = holders.holder_id AND account_id = $1
        AND day >= $3::date + 1 - extract(day FROM $3::date)::int
    ) used
    ORDER BY depth`;
}

const BINDING: Statement = {
  name: 'caps.binding',
  text: withUse(`${holdersOf('$1', '$2')} holders`, 'JOIN'),
};

export const OF_HOLDERS: Statement = {
  name: 'caps.of-holders',
  text: withUse(
    `(SELECT shown_id, ${holderOf('shown_id')} AS holder_id, depth
      FROM unnest($2::text[]) WITH ORDINALITY asked (shown_id, depth)) holders`,
    'LEFT JOIN',
  ),
};

/** Gives a row if a credential's spending counts against the holder. */
export const SPENDS_FOR: Statement = {
  name: 'caps.spends-for',
  text: `SELECT FROM ${holdersOf('$1', '$2')} holders WHERE holder_id = ${holderOf('$3::text')}`,
};

export const GET: Statement = {
  name: 'caps.get',
  text: `SELECT ${CAP_COLUMNS} FROM errand.spend_caps WHERE holder_id = ${holderOf('$1::text')}`,
};

/** Caps are imposed from when anyone sets them but the member as whom the credential acts. */
export const PUT: Statement = {
  name: 'caps.put',
  text: `
    INSERT INTO errand.spend_caps AS cap (holder_id, account_id, per_task, per_day, per_month, imposed)
    VALUES (${holderOf('$1::text')}, $2, $3, $4, $5,
      NOT EXISTS (SELECT FROM ${CREDENTIALS} own WHERE id = $1 AND member_id = $6))
    ON CONFLICT (holder_id, account_id) DO UPDATE
    SET per_task = $3, per_day = $4, per_month = $5,
      imposed = excluded.imposed
        OR (cap.imposed AND coalesce(cap.per_task, cap.per_day, cap.per_month) IS NOT NULL)`,
};

const IMPOSED: Statement = {
  name: 'caps.imposed',
  text: `
    SELECT holder_id AS id FROM errand.spend_caps
    WHERE holder_id = ANY($1::text[]) AND imposed
      AND coalesce(per_task, per_day, per_month) IS NOT NULL`,
};

/** Those of the holders that have a cap which their own member did not choose. */
export async function withImposedCaps(sql: Sql, holderIds: string[]): Promise<string[]> {
  return (await sql.query<{ id: string }>(IMPOSED, [holderIds])).map(({ id }) => id);
}

/** Every holder whose caps a credential's spending counts against, nearest first. */
export async function bindingCaps(
  sql: Sql,
  { accountId, credentialId }: Pick<Caller, 'accountId' | 'credentialId'>,
  now: number,
): Promise<HolderCaps[]> {
  const rows = await sql.query<HolderCaps>(BINDING, [accountId, credentialId, dayOf(now)]);
  return rows.filter((row) => CAP_PERIODS.some((period) => row[period] !== null));
}

/** The cap that leaves the least room, for a task that has `taken` credits so far. */
export function tightestCap(holders: HolderCaps[], taken: number): BindingCap | undefined {
  const caps = holders.flatMap((holder) => {
    const use = { perTask: taken, perDay: holder.usedToday, perMonth: holder.usedThisMonth };
    return CAP_PERIODS.flatMap((period): BindingCap[] => {
      const limit = holder[period];
      return limit === null
        ? []
        : [{ holderId: holder.holderId, period, limit, used: use[period] }];
    });
  });
  return caps.sort((a, b) => a.limit - a.used - (b.limit - b.used))[0];
}
