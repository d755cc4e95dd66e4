import { randomBytes } from 'node:crypto';
import type { Pool } from './pool.js';
import type { Statement } from './sql.js';

/** The probe of a process that has no task engine, which brings a stricter one. */
export const DEFAULT_PROBE: Statement = {
  name: 'health.write-nothing',
  text: 'DELETE FROM errand.delayed_jobs WHERE FALSE',
};

const MAY_CREATE = `SELECT WHERE has_schema_privilege('errand', 'CREATE')`;

/**
 * Rejects unless the database takes writes. `probe` writes nothing, and finds a server that is away
 * or read-only, a missing privilege and a locked table. With `kilobytes` it also commits a table of
 * that size and drops it: free space inside an existing table would hide a full disk.
 */
export async function checkWrite(pool: Pool, probe: Statement, kilobytes?: number): Promise<void> {
  await pool.run(probe);
  if (kilobytes === undefined || (await pool.run(MAY_CREATE)).rows.length === 0) {
    return;
  }
  const table = `errand.write_check_${randomBytes(6).toString('hex')}`;
  await pool.transaction(async (connection) => {
    await connection.run(`CREATE TABLE ${table} (filler char(1000))`);
    await connection.run(`INSERT INTO ${table} SELECT '' FROM generate_series(1, $1)`, [kilobytes]);
    await connection.run(`DROP TABLE ${table}`);
  });
}
