import type { Sql, Statement } from '../../database/sql.js';
import type { CommitPart, CommitSql } from './commit-input.js';
import { OWN_PARTS } from './commit-parts.js';
import type { EncodedChange } from './encode-change.js';

/** A part that some changes need, with the number of parameters before its own. */
interface Included {
  readonly part: CommitPart;
  readonly form: CommitSql;
  readonly offset: number;
}

/** Writes any changes of any tasks as one statement. A part costs its start-up even with no row to write. */
export class CommitStatement {
  private readonly parts = [...OWN_PARTS.deciding, ...OWN_PARTS.following];
  /** By one bit for being lone, and one for each part that they include. */
  private readonly statements = new Map<number, Statement>();

  include(part: CommitPart): void {
    this.parts.push(part);
  }

  /** Writes the changes, at most one to a task, and gives those that landed. */
  async write(sql: Sql, changes: EncodedChange[], sender: string): Promise<EncodedChange[]> {
    const included: Included[] = [];
    const values: unknown[] = [];
    const lone = changes.length === 1 && changes[0]!.logRows.length <= 1;
    let bits = Number(lone);
    this.parts.forEach((part, index) => {
      const concerned = changes.filter(({ draft }) => part.concerns(draft));
      if (concerned.length > 0) {
        const form = lone ? (part.lone ?? part) : part;
        bits |= 2 << index;
        included.push({ part, form, offset: values.length });
        values.push(...(form.values?.(concerned, sender) ?? []));
      }
    });
    if (!this.statements.has(bits)) {
      this.statements.set(bits, { name: `tasks.write-${bits}`, text: textOf(included) });
    }
    const [row] = await sql.query<{ ids: string }>(this.statements.get(bits)!, values);
    // The driver's query outlives the young generation, and would take these large texts with it.
    values.length = 0;
    const ids = row!.ids.split(',').filter(Boolean);
    if (ids.length === changes.length) {
      return changes;
    }
    const landed = new Set(ids);
    return changes.filter(({ draft }) => landed.has(draft.head.id));
  }
}

function textOf(included: Included[]): string {
  const queries = included.map(({ form, offset }) =>
    form.sql.replace(/\$(\d+)/g, (_, number: string) => `$${Number(number) + offset}`),
  );
  const sources = included.flatMap(({ part }) =>
    part.lands ? `SELECT id FROM ${part.lands}` : [],
  );
  const deciding = included.filter(({ part }) => OWN_PARTS.deciding.includes(part)).length;
  queries.splice(deciding, 0, ` landed AS (${sources.join(' UNION ALL ')})`);
  return `WITH ${queries.join()} SELECT array_to_string(ARRAY(SELECT id FROM landed), ',') AS ids`;
}
