import { Injectable } from '@nestjs/common';
import { Database } from './database.js';
import { SweepEvery } from './sweep.js';

const EVERY_MS = 60_000;

/** The tables that autovacuum would pick with its default thresholds. */
const NEGLECTED = `
  SELECT relid::regclass::text AS name
  FROM pg_stat_all_tables JOIN pg_class ON pg_class.oid = relid
  WHERE relkind <> 'p' AND (
    n_dead_tup > 50 + 0.2 * greatest(reltuples, 0)
    OR (relkind = 'r' AND relid <> 'pg_statistic'::regclass
        AND n_mod_since_analyze > 50 + 0.1 * greatest(reltuples, 0))
    OR age(relfrozenxid) > 200000000)`;

/** PGlite has no autovacuum and no checkpointer, so this does their work. */
@Injectable()
export class EmbeddedUpkeep {
  constructor(private readonly database: Database) {}

  @SweepEvery(EVERY_MS)
  async run(): Promise<void> {
    if (!this.database.embedded) return;
    const pool = this.database.backend.ormPool;
    await pool.run('SELECT pg_stat_force_next_flush()');
    // One table at a time, because nothing else in the process runs meanwhile.
    for (const { name } of (await pool.run<{ name: string }>(NEGLECTED)).rows) {
      await pool.run(`VACUUM (ANALYZE) ${name}`);
    }
    await pool.run('CHECKPOINT');
  }
}
