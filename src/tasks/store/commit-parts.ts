import { onlyAppends } from '../model/journal-place.js';
import type { TaskDraft } from '../model/task-draft.js';
import { type CommitPart, inputPart } from './commit-input.js';
import { fence, insertDrafts, updateDrafts } from './task-writes.js';

/*
 * NOTIFY makes commits queue behind one another, so it is kept for `shared` tasks: those that have
 * left their first replica, or that a reader elsewhere has asked to hear about.
 *
 * Most of a lone commit's time goes on setting up its plan. So lists of ids are compared as arrays,
 * which need no hash table, and a locked row is found again by its address.
 */

/** The SQL test that the change of this task lands. */
export function hasLanded(id: string, among = 'landed'): string {
  return `(${id} = ANY(ARRAY(SELECT id FROM ${among}))) IS TRUE`;
}

const isNew = ({ before }: TaskDraft): boolean => before.version === 0;
const writesRow = (draft: TaskDraft): boolean => !onlyAppends(draft);
const answers = (draft: TaskDraft): boolean => !isNew(draft) && draft.messageKey !== undefined;
const hasEvents = ({ events }: TaskDraft): boolean => events.length > 0;

const CHANGES = inputPart({
  name: 'changes',
  columns: {
    id: 'uuid',
    base: 'int',
    version: 'int',
    seq: 'int',
    attempt: 'int',
    writes: 'int',
    crashes: 'int',
    stall: 'text',
    state: 'text',
    status_at: 'timestamptz',
    phase: 'text',
    replica: 'text',
    due_at: 'timestamptz',
    exclusive_key: 'text',
    hooked: 'bool',
    shared: 'bool',
    concluded: 'bool',
    account_id: 'text',
    credential_id: 'text',
    owner: 'text',
    context_id: 'text',
    skill: 'text',
    skill_version: 'int',
    read_scope: 'text',
    write_scope: 'text',
    agent: 'text',
    message_id: 'text',
    key_owner: 'text',
    named_context: 'bool',
    quiet: 'bool',
  },
  documents: ['status', 'metadata', 'control', 'origin', 'journal'],
  concerns: writesRow,
  rows: (changes) => changes.map(({ row }) => row),
});

const APPENDS = inputPart({
  name: 'appends',
  columns: { id: 'uuid', base: 'int', place: 'int' },
  documents: ['entries'],
  concerns: onlyAppends,
  rows: (changes) => changes.map(({ row }) => row),
});

const SEGMENTS = inputPart({
  name: 'segments',
  columns: {
    task_id: 'uuid',
    seq: 'int',
    size: 'int',
    has_messages: 'bool',
    has_artifacts: 'bool',
  },
  documents: ['events'],
  concerns: hasEvents,
  rows: (changes) => changes.flatMap(({ logRows }) => logRows),
});

/** A new task lands only if its message id is free. */
const CREATED: CommitPart = {
  concerns: isNew,
  values: (_, sender) => [sender],
  lands: 'created',
  sql: `
    keyed AS (
      INSERT INTO errand.task_messages (message_id, owner, task_id, named_context)
      SELECT message_id, key_owner, id, named_context FROM changes WHERE base = 0
      ORDER BY message_id COLLATE "C", key_owner COLLATE "C"
      ON CONFLICT DO NOTHING
      RETURNING task_id AS id
    ), created AS (${insertDrafts(hasLanded('id', 'keyed'))}
    )`,
};

/** Any other change lands only if it passes the `fence`. */
const CHANGED: CommitPart = {
  concerns: (draft) => writesRow(draft) && draft.messageKey === undefined,
  values: (_, sender) => [sender],
  lands: 'changed',
  sql: updateDrafts('changed', 'c.message_id IS NULL'),
};

const KEY_IS_FREE = `
  c.message_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM errand.task_messages WHERE message_id = c.message_id AND owner = c.key_owner)`;

/** So does an answer. One whose id is being taken at that moment violates the key's constraint. */
const ANSWERED: CommitPart = {
  concerns: answers,
  values: (_, sender) => [sender],
  lands: 'answered',
  sql: `${updateDrafts('answered', KEY_IS_FREE)}, answer_keys AS (
      INSERT INTO errand.task_messages (message_id, owner, task_id, named_context)
      SELECT message_id, key_owner, id, FALSE FROM changes
      WHERE ${hasLanded('id', 'answered')}
    )`,
};

/** Entries for the journal of a task whose row stays as it is. See `placeJournal`. */
const APPENDED: CommitPart = {
  concerns: onlyAppends,
  lands: 'appended',
  sql: `
    appended AS (
      INSERT INTO errand.task_journal (task_id, version, entries)
      SELECT c.id, place, entries::json FROM appends c, ${fence('SHARE')}
      RETURNING task_id AS id
    )`,
};

const LOGGED: CommitPart = {
  concerns: hasEvents,
  sql: `
    logged AS (
      INSERT INTO errand.task_log (task_id, seq, size, has_messages, has_artifacts, events)
      SELECT task_id, seq, size, has_messages, has_artifacts, events::json FROM segments
      WHERE ${hasLanded('task_id')}
    )`,
};

const JOURNALLED: CommitPart = {
  concerns: (draft) => draft.journal.length > 0 && writesRow(draft),
  sql: `
    journalled AS (
      INSERT INTO errand.task_journal (task_id, version, entries)
      SELECT id, base + 1, journal::json FROM changes
      WHERE journal IS NOT NULL AND ${hasLanded('id')}
    )`,
};

/** The parts that decide which changes land, and then those that follow from it. */
export const OWN_PARTS = {
  deciding: [CHANGES, CREATED, CHANGED, ANSWERED, APPENDS, APPENDED],
  following: [SEGMENTS, LOGGED, JOURNALLED],
};
