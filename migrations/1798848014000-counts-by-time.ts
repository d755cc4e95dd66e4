import type { MigrationInterface, QueryRunner } from 'typeorm';

const KEY = 'owner, read_scope, state, agent';
const KEY_COLUMNS = KEY.split(', ').map((name) => `${name} text COLLATE "C" NOT NULL`);
const COUNTED = `
  owner, read_scope, state, coalesce(agent, '') AS agent, account_id,
  date_bin('10 seconds', status_at, 'epoch') AS slot`;

const ADDED = `SELECT ${COUNTED}, 1 AS tasks FROM added`;
const REMOVED = `SELECT ${COUNTED}, -1 AS tasks FROM removed`;

function addUp(key: string, rows: string): string {
  return `
    SELECT ${key}, sum(tasks) AS tasks FROM (${rows}) rows GROUP BY ${key} HAVING sum(tasks) <> 0`;
}

function addToCounts(changes: string): string {
  return `
    INSERT INTO errand.task_counts AS counts (${KEY}, backend, account_id, tasks)
    SELECT ${KEY}, pg_backend_pid(), account_id, tasks FROM (${changes}) changes
    ON CONFLICT (${KEY}, backend) DO UPDATE SET tasks = counts.tasks + excluded.tasks;`;
}

function addToTimes(changes: string): string {
  return `
    INSERT INTO errand.task_time_changes (${KEY}, slot, tasks)
    SELECT ${KEY}, slot, tasks FROM (${changes}) changes`;
}

function countByState(rows: string): string {
  return addToCounts(addUp(`${KEY}, account_id`, rows));
}

/**
 * Setting up the sums takes a lone task longer than its writes do, so they are made only if
 * `overlap` finds that two of the rows may belong to one counter.
 */
function countByStateAndTime(rows: string, overlap: string): string {
  return `
    PERFORM FROM ${overlap} LIMIT 1;
    IF FOUND THEN
      WITH summed AS (${addUp(`${KEY}, account_id, slot`, rows)}),
        timed AS (${addToTimes('TABLE summed')})
      ${countByState('TABLE summed')}
    ELSE
      WITH timed AS (${addToTimes(rows)}) ${addToCounts(rows)}
    END IF;`;
}

/** The body of the trigger that counts tasks. */
function countTasks(count: (rows: string, overlap: string) => string): string {
  const severalOrUnmoved = 'added a, removed r WHERE a.id <> r.id OR a.state = r.state';
  return `
    CREATE OR REPLACE FUNCTION errand.count_tasks() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF TG_OP = 'INSERT' THEN ${count(ADDED, 'added OFFSET 1')}
      ELSIF TG_OP = 'UPDATE' THEN ${count(`${ADDED} UNION ALL ${REMOVED}`, severalOrUnmoved)}
      ELSE ${count(REMOVED, 'removed OFFSET 1')}
      END IF;
      RETURN NULL;
    END $$`;
}

/** Counts tasks by the time of their status too, so that those since any time need not be read. */
export class CountsByTime1798848014000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      LOCK errand.tasks IN SHARE MODE;

      CREATE TABLE errand.task_time_changes (
        slot timestamptz NOT NULL, tasks integer NOT NULL, ${KEY_COLUMNS.join()}
      );
      CREATE INDEX task_time_changes_by_slot ON errand.task_time_changes (slot);
      ${countTasks(countByStateAndTime)};

      CREATE TABLE errand.task_times (
        slot timestamptz NOT NULL, tasks integer NOT NULL, whole_day boolean NOT NULL,
        ${KEY_COLUMNS.join()},
        PRIMARY KEY (owner, read_scope, state, whole_day, slot, agent)
      );
      CREATE INDEX task_times_empty ON errand.task_times (slot) WHERE tasks = 0;
      INSERT INTO errand.task_times (${KEY}, whole_day, slot, tasks)
      SELECT ${KEY}, slot IS NULL, coalesce(slot, day), count(*)
      FROM (SELECT ${COUNTED}, date_bin('1 day', status_at, 'epoch') AS day FROM errand.tasks) t
      GROUP BY ${KEY}, GROUPING SETS (slot, day)`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      `${countTasks(countByState)}; DROP TABLE errand.task_times, errand.task_time_changes`,
    );
  }
}
