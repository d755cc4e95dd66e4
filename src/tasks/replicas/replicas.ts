import { randomUUID } from 'node:crypto';
import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { EngineSettings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { Sql, Statement } from '../../database/sql.js';
import { Sweep } from '../../database/sweep.js';
import { connectionTo } from '../../database/tls.js';
import { skillKey, SkillRegistry } from '../../skills/skill-registry.js';
import type { TaskHead } from '../model/task-head.js';
import { Watchdog } from './watchdog.js';

const BEAT_MS = 1000;

/** After an outage every replica looks dead. Each gets this many beats to show that it is not. */
const BEATS_BEFORE_JUDGING = 3;

const BEAT: Statement = {
  name: 'replicas.beat',
  text: `
    WITH silent AS (
      DELETE FROM errand.replicas WHERE id IN (
        SELECT id FROM errand.replicas
        WHERE $3 AND id <> $1 AND seen_at < now() - $4 * interval '1 millisecond'
        FOR UPDATE SKIP LOCKED)
      RETURNING id
    )
    INSERT INTO errand.replicas (id, skills) VALUES ($1, $2)
    ON CONFLICT (id) DO UPDATE SET seen_at = now()
    RETURNING (SELECT extract(epoch FROM now() - max(started_at))::float8 * 1000
      FROM errand.replicas) AS "newestAge", ARRAY(SELECT id::text FROM silent) AS "givenUp"`,
};

interface Beat {
  newestAge: number | null;
  givenUp: string[];
}

// A role may end only its own sessions.
const END_TRANSACTIONS: Statement = {
  name: 'replicas.end-transactions',
  text: `
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = ANY($1) AND usename = session_user`,
};

const LEAVE: Statement = {
  name: 'replicas.leave',
  text: 'DELETE FROM errand.replicas WHERE id = $1',
};

const SERVING: Statement = {
  name: 'replicas.serving',
  text: 'SELECT FROM errand.replicas WHERE $1 = ANY(skills) LIMIT 1',
};

function transactionNameOf(replica: string): string {
  return `errand ${replica}`;
}

/** This replica's place among the others. Replicas heartbeat, so that tasks need not. */
@Injectable()
export class Replicas implements OnModuleInit, BeforeApplicationShutdown {
  /** New with every start of the process. */
  readonly id: string = randomUUID();
  /** For its skills' transactions. If it is given up, the others end them, to free their locks. */
  readonly transactionName: string = transactionNameOf(this.id);
  /** When the newest replica started, which may have brought a new release. */
  newestStart = Date.now();
  private readonly heartbeat = new Sweep(Replicas.name, () => this.send());
  private watchdog?: Watchdog;
  private lastBeat = 0;
  private steadyBeats = 0;
  private left = false;

  constructor(
    private readonly database: Database,
    private readonly skills: SkillRegistry,
    private readonly config: EngineSettings,
  ) {}

  async onModuleInit(): Promise<void> {
    const { database, config, id } = this;
    // An embedded database has one process, so any other replica in it is an earlier life of this one.
    await database.query(BEAT, [id, this.skills.keys(), database.embedded, 0]);
    const connection = config.databaseUrl ? connectionTo(config.databaseUrl) : undefined;
    this.watchdog = new Watchdog({ replica: id, connection, busyTimeout: config.busyTimeout });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.left = true;
    await Promise.all([this.heartbeat.run(), this.watchdog?.stop()]);
    // If this fails, the others see that the heartbeat has stopped.
    await this.database.query(LEAVE, [this.id]).catch(() => {});
  }

  /** Sends a heartbeat, or waits for the one that is on its way. */
  @Interval(BEAT_MS)
  beat(): Promise<void> {
    return this.heartbeat.run();
  }

  /** Whether no replica has the task's version of its skill, so that nothing would run or settle it. */
  async lackSkillOf({ skill, skillVersion }: TaskHead, sql: Sql): Promise<boolean> {
    if (this.skills.find(skill, skillVersion)) {
      return false;
    }
    return (await sql.query(SERVING, [skillKey(skill, skillVersion)])).length === 0;
  }

  private async send(): Promise<void> {
    if (this.left) {
      return;
    }
    const steady = Date.now() - this.lastBeat < 3 * BEAT_MS;
    this.steadyBeats = steady ? this.steadyBeats + 1 : 0;
    const judging = this.steadyBeats >= BEATS_BEFORE_JUDGING;
    const values = [this.id, this.skills.keys(), judging, this.config.replicaTimeout];
    const { newestAge, givenUp } = (await this.database.query<Beat>(BEAT, values))[0]!;
    this.newestStart = Date.now() - (newestAge ?? 0);
    this.lastBeat = Date.now();
    if (givenUp.length > 0) {
      await this.database.query(END_TRANSACTIONS, [givenUp.map(transactionNameOf)]);
    }
  }
}
