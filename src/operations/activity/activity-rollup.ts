import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import { SweepEvery } from '../../database/sweep.js';
import { factsInSql, RESOLUTIONS } from './activity-facts.js';
import { firstIdInSql, startInSql } from './id-time.js';

const EVERY_MS = 30_000;

/** A time is counted once no commit from before it can still be on its way. */
const SETTLED = `date_trunc('second', now()) - interval '1 minute'`;

/** About as many tasks as one transaction counts, or removes the errors of. */
const BATCH = 10_000;

const STEPS = `(VALUES ${Object.values(RESOLUTIONS)
  .map(({ seconds, kept }) => `(${seconds}, now() - interval '${seconds * kept} seconds')`)
  .join()}) AS resolution(seconds, oldest)`;

// One replica takes each stretch. The others find it locked, or too short to be worth a pass.
const TAKE: Statement = {
  name: 'activity.take',
  text: `
    SELECT counted_until AS "from", least(${SETTLED}, (
      SELECT to_timestamp(${startInSql('id')} / 1000 + 1) FROM (
        SELECT id FROM errand.tasks WHERE id >= ${firstIdInSql('counted_until')}
        ORDER BY id OFFSET ${BATCH} LIMIT 1) last)) AS until
    FROM errand.activity_progress
    WHERE only_row AND counted_until < ${SETTLED} - interval '${EVERY_MS / 2} milliseconds'
    FOR UPDATE SKIP LOCKED`,
};

// Everything is also counted under the empty account, so that the view of all reads no more than that of one.
const COUNT: Statement = {
  name: 'activity.count',
  text: `
    WITH moved AS (UPDATE errand.activity_progress SET counted_until = $2 WHERE only_row)
    INSERT INTO errand.activity AS known (account_id, seconds, at, agent, skill, measure, band, tasks)
    SELECT account, seconds, to_timestamp(second / seconds * seconds), agent, skill, measure, band,
      sum(tasks)
    FROM (${factsInSql('$1::timestamptz', '$2::timestamptz')}) facts, ${STEPS},
      LATERAL (VALUES (account_id), ('')) AS accounts(account)
    WHERE to_timestamp(second) >= oldest
    GROUP BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT (account_id, seconds, at, agent, skill, measure, band)
    DO UPDATE SET tasks = known.tasks + excluded.tasks`,
};

const FORGET: Statement = {
  name: 'activity.forget',
  text: `
    WITH counts AS (
      DELETE FROM errand.activity WHERE ctid = ANY(ARRAY(
        SELECT old.ctid FROM ${STEPS}, LATERAL (
          SELECT ctid FROM errand.activity
          WHERE seconds = resolution.seconds AND at < oldest LIMIT ${BATCH}) old))
    ), recovered AS (
      SELECT task_id FROM errand.task_errors WHERE state = 'over' AND at < $1
      LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    ), failed AS (
      SELECT task_id FROM errand.task_errors
      WHERE state = 'failed' AND at < now() - interval '${RESOLUTIONS.days.kept} days'
      LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    )
    DELETE FROM errand.task_errors
    WHERE task_id = ANY(ARRAY(SELECT * FROM recovered UNION ALL SELECT * FROM failed))`,
};

/** Adds up what tasks have done, a little after the fact, so that their own commits count nothing. */
@Injectable()
export class ActivityRollup implements OnModuleDestroy {
  private stopping = false;

  constructor(private readonly database: Database) {}

  @SweepEvery(EVERY_MS)
  async catchUp(): Promise<void> {
    while (!this.stopping && (await this.database.transaction(countNext)));
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }
}

/** Gives whether there was a stretch of time to count. */
async function countNext(tx: Sql): Promise<boolean> {
  const [stretch] = await tx.query<{ from: Date; until: Date }>(TAKE);
  if (!stretch) return false;
  await tx.query(COUNT, [stretch.from, stretch.until]);
  await tx.query(FORGET, [stretch.until]);
  return true;
}
