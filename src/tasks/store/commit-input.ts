import type { TaskDraft } from '../model/task-draft.js';
import type { EncodedChange, Row } from './encode-change.js';

/** SQL with parameters that are numbered from `$1`, and their values for some changes. */
export interface CommitSql {
  readonly sql: string;
  values?(changes: readonly EncodedChange[], sender: string): unknown[];
}

/** Some of the WITH queries of the commit statement. They are left out if no change concerns them. */
export interface CommitPart extends CommitSql {
  /** Those of its queries that give ids for `landed`, the ids of the changes that land. */
  readonly lands?: string;
  /** Takes its place in a commit of one change that has at most one segment of events. */
  readonly lone?: CommitSql;
  concerns(draft: TaskDraft): boolean;
}

/** A table that the commit statement is given in its parameters. */
interface Input {
  readonly name: string;
  /** The types of its plain columns. One that a row leaves out is NULL, or FALSE if it is a `bool`. */
  readonly columns: Readonly<Record<string, string>>;
  /** The names of its columns of JSON text. An empty one is NULL. */
  readonly documents: readonly string[];
  readonly concerns: (draft: TaskDraft) => boolean;
  readonly rows: (changes: readonly EncodedChange[]) => Row[];
}

/** The part that defines an input for the parts after it. */
export function inputPart(input: Input): CommitPart {
  return { concerns: input.concerns, ...asTwoTexts(input), lone: asOneRow(input) };
}

/**
 * The plain columns go as JSON, and the documents as a line for each row, with tabs between them.
 * JSON text holds neither a tab nor a line break, so nothing is escaped twice, and PostgreSQL never
 * takes a caller's JSON apart, which it would refuse to do where a string holds U+0000.
 */
function asTwoTexts({ name, columns, documents, rows }: Input): CommitSql {
  const types = Object.entries(columns);
  const documentAt = (index: number): string =>
    documents.length > 1 ? `split_part(line, E'\\t', ${index + 1})` : 'line';
  const selected = [
    ...types.map(([column, type]) => selectColumn(column, column, type)),
    ...documents.map((column, index) => `nullif(${documentAt(index)}, '') AS ${column}`),
  ];
  return {
    sql: `
      ${name} AS (
        SELECT ${selected.join()} FROM ROWS FROM (
          json_to_recordset($1) AS (${types.map((pair) => pair.join(' ')).join()}),
          string_to_table($2, E'\\n')
        ) given(${Object.keys(columns).join()}, line)
      )`,
    values(changes): unknown[] {
      const given = rows(changes);
      return [
        JSON.stringify(given.map((row) => row.columns)),
        given.map((row) => row.documents.join('\t')).join('\n'),
      ];
    },
  };
}

/** With a parameter for each column, there is nothing to parse and no table to set up. */
function asOneRow({ name, columns, documents, rows }: Input): CommitSql {
  const names = Object.keys(columns);
  const selected = [...names, ...documents].map((column, index) => {
    const type = columns[column] ?? 'text';
    return selectColumn(column, `$${index + 1}::${type}`, type);
  });
  return {
    sql: ` ${name} AS NOT MATERIALIZED (SELECT ${selected.join()})`,
    values(changes): unknown[] {
      const row = rows(changes)[0]!;
      const values = names.map((column) => row.columns[column]);
      row.documents.forEach((text) => values.push(text || null));
      return values;
    },
  };
}

function selectColumn(name: string, value: string, type: string): string {
  return `${value}${type === 'bool' ? ' IS TRUE' : ''} AS ${name}`;
}
