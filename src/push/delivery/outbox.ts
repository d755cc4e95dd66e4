import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Sql, Statement } from '../../database/sql.js';
import { Agents } from '../../skills/agents.js';
import type { TaskDraft } from '../../tasks/model/task-draft.js';
import { Replicas } from '../../tasks/replicas/replicas.js';
import { CONFIG_COLUMNS, type LiveConfig, matching } from '../configs/push-config.entity.js';
import { type Lease, type LeasedConfig, toTaskRef } from './lease.js';
import { isStateChange } from './state-changes.js';

/**
 * Inserts the new configs and advances what is pending for the others. This replica leases each
 * that has something pending, unless it is leased or waits for a retry. A change that `supersedes`
 * the earlier ones ends that wait.
 */
const RECORD: Statement = {
  name: 'push-outbox.record',
  text: `
    WITH added AS (
      INSERT INTO errand.push_configs (
        task_id, key, id, credential_id, version, origin, sealed, delivered_seq, owed_seq,
        lease, holder, held_at)
      SELECT n.*, CASE WHEN lease IS NOT NULL THEN $4 END, CASE WHEN lease IS NOT NULL THEN now() END
      FROM json_to_recordset($1) AS n(
        "taskId" uuid, key uuid, id text, "credentialId" text, version text, origin text,
        sealed text, "deliveredSeq" int, "pendingSeq" int, lease uuid)
    ), pending AS MATERIALIZED (
      SELECT change.seq, locked.*
      FROM json_to_recordset($2) AS change(id uuid, seq int, supersedes boolean), LATERAL (
        SELECT task_id, key, owed_seq,
          lease IS NULL AND (retry_at IS NULL OR change.supersedes AND change.seq > owed_seq) AS free
        FROM errand.push_configs
        WHERE task_id = change.id AND sealed IS NOT NULL
          AND greatest(owed_seq, change.seq) > delivered_seq
        FOR NO KEY UPDATE
      ) locked
    )
    UPDATE errand.push_configs c SET
      owed_seq = greatest(c.owed_seq, pending.seq),
      lease = CASE WHEN pending.free THEN $3 ELSE c.lease END,
      holder = CASE WHEN pending.free THEN $4 ELSE c.holder END,
      held_at = CASE WHEN pending.free THEN now() ELSE c.held_at END,
      retry_at = CASE WHEN NOT pending.free THEN c.retry_at END
    FROM pending WHERE ${matching('pending')}
    RETURNING ${CONFIG_COLUMNS}, pending.owed_seq AS "pendingSeqBefore", c.holder = $4 AS mine`,
};

type Recorded = LiveConfig & { pendingSeqBefore: number; mine: boolean | null };

/** Records, in a task's own transaction, which of its changes are to be delivered. */
@Injectable()
export class Outbox {
  constructor(
    private readonly agents: Agents,
    private readonly replicas: Replicas,
  ) {}

  /** The number of the draft's last event that webhooks are told of, or 0. */
  lastNotifiedSeq({ head, events }: TaskDraft): number {
    const everyChange = this.agents.of(head).policy.pushBody === 'task';
    const index = events.findLastIndex((event) => everyChange || isStateChange(event));
    return index < 0 ? 0 : head.seq - (events.length - 1 - index);
  }

  /**
   * `tx` must hold the tasks' row locks. Gives each draft's leases, which are to be dispatched
   * once `tx` has committed.
   */
  async record(
    tx: Sql,
    drafts: readonly TaskDraft[],
    added: readonly LiveConfig[],
  ): Promise<Lease[][]> {
    const lease = randomUUID();
    const confirmedAt = performance.now();
    const changes = new Map(
      drafts.map((draft) => [
        draft.head.id,
        { draft, seq: this.lastNotifiedSeq(draft), leases: [] as Lease[] },
      ]),
    );
    const inserted = added.map((config): Recorded => {
      const pendingSeq = Math.max(config.pendingSeq, changes.get(config.taskId)?.seq ?? 0);
      const mine = pendingSeq > config.deliveredSeq;
      return {
        pendingSeqBefore: config.pendingSeq,
        mine,
        ...config,
        pendingSeq,
        lease: mine ? lease : null,
      };
    });
    const stored = [...changes.values()]
      .filter(({ draft }) => draft.before.version > 0)
      .map(({ draft: { head }, seq }) => ({
        id: head.id,
        seq,
        supersedes: this.agents.of(head).policy.pushBody === 'task',
      }));
    const updated = await tx.query<Recorded>(RECORD, [
      JSON.stringify(inserted),
      JSON.stringify(stored),
      lease,
      this.replicas.id,
    ]);
    for (const config of [...inserted, ...updated]) {
      const change = changes.get(config.taskId);
      if (!change || !config.mine) continue;
      const { head, events } = change.draft;
      change.leases.push({
        config: config as LeasedConfig,
        task: toTaskRef(head),
        taken: config.lease === lease,
        confirmedAt,
        fresh: { seq: head.seq, events, pendingSeqBefore: config.pendingSeqBefore },
      });
    }
    return Array.from(changes.values(), ({ leases }) => leases);
  }
}
