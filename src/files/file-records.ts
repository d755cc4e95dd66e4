import type { Caller } from '../auth/caller.js';
import type { Sql, Statement } from '../database/sql.js';
import type { StoredFile } from './blobs/blob-store.js';

/** A file of an account. */
export interface FileRecord extends StoredFile {
  readonly id: string;
  /** Null once a task has the file. */
  readonly expiresAt: Date | null;
}

/** Who wants files. They get their own, those of tasks that they may read, and those of `taskId`. */
export interface FileReader {
  readonly caller: Pick<Caller, 'accountId' | 'credentialId' | 'scopes'>;
  /** The owners whose tasks the caller sees. */
  readonly owners: readonly string[];
  readonly taskId?: string;
}

/** A task, as far as its files need to know it. */
export interface FileHolder {
  readonly id: string;
  readonly accountId: string;
  readonly owner: string;
  readonly readScope: string;
}

const COLUMNS = `
  f.id, f.blob_key AS key, f.name, f.media_type AS "mediaType", f.size::float8,
  f.expires_at AS "expiresAt"`;

const READABLE: Statement = {
  name: 'files.readable',
  text: `
    SELECT ${COLUMNS} FROM errand.files f
    WHERE f.id = ANY($1) AND f.account_id = $2 AND (f.expires_at > $3) IS NOT FALSE AND (
      f.credential_id = $4 OR EXISTS (
        SELECT FROM errand.task_files t WHERE t.file_id = f.id AND (
          t.task_id = $5 OR t.owner = ANY($6) AND ($7::text[] IS NULL OR t.read_scope = ANY($7))
        )
      )
    )`,
};

const OF_TASK: Statement = {
  name: 'files.of-task',
  text: `
    SELECT ${COLUMNS} FROM errand.task_files t JOIN errand.files f ON f.id = t.file_id
    WHERE t.file_id = $1 AND t.task_id = $2`,
};

const OF_ANY_TASK: Statement = {
  name: 'files.of-any-task',
  text: `
    SELECT ${COLUMNS} FROM errand.files f WHERE id = $1 AND account_id = $2 AND expires_at IS NULL`,
};

/** A run that has lost its task has a lower attempt number, and so replaces nothing. */
const UPSERT: Statement = {
  name: 'files.upsert',
  text: `
    WITH earlier AS (SELECT blob_key FROM errand.files WHERE id = $1)
    INSERT INTO errand.files AS f VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (id) DO UPDATE SET blob_key = $4, name = $5, media_type = $6, size = $7, attempt = $8
    WHERE f.attempt <= $8
    RETURNING (SELECT blob_key FROM earlier) AS replaced`,
};

/** Files are locked in order, so that attaching and removing cannot deadlock. */
const ATTACH: Statement = {
  name: 'files.attach',
  text: `
    WITH kept AS (
      UPDATE errand.files SET expires_at = NULL WHERE id IN (
        SELECT id FROM errand.files WHERE id = ANY($1) AND account_id = $2
        ORDER BY id FOR NO KEY UPDATE
      ) RETURNING id
    )
    INSERT INTO errand.task_files SELECT id, $3, $4, $5 FROM kept ON CONFLICT DO NOTHING`,
};

const DETACH: Statement = {
  name: 'files.detach',
  text: `
    WITH detached AS (DELETE FROM errand.task_files WHERE task_id = ANY($1::uuid[]) RETURNING file_id)
    SELECT id FROM errand.files WHERE id IN (SELECT file_id FROM detached) ORDER BY id FOR UPDATE`,
};

const DELETE_DETACHED: Statement = {
  name: 'files.delete-detached',
  text: `
    DELETE FROM errand.files f
    WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM errand.task_files WHERE file_id = f.id)
    RETURNING blob_key AS key`,
};

const DELETE_UPLOADS: Statement = {
  name: 'files.delete-uploads',
  text: `
    DELETE FROM errand.files WHERE id = ANY($1) AND expires_at IS NOT NULL RETURNING blob_key AS key`,
};

const DELETE_EXPIRED: Statement = {
  name: 'files.delete-expired',
  text: `
    DELETE FROM errand.files WHERE id IN (
      SELECT id FROM errand.files WHERE expires_at <= $1 LIMIT 1000 FOR UPDATE SKIP LOCKED
    ) RETURNING blob_key AS key`,
};

export function readableFiles(
  sql: Sql,
  { caller: { accountId, credentialId, scopes }, owners, taskId }: FileReader,
  ids: readonly string[],
  now: Date,
): Promise<FileRecord[]> {
  return sql.query(READABLE, [ids, accountId, now, credentialId, taskId ?? null, owners, scopes]);
}

export async function fileOfTask(
  sql: Sql,
  id: string,
  taskId: string,
): Promise<FileRecord | undefined> {
  return (await sql.query<FileRecord>(OF_TASK, [id, taskId]))[0];
}

export async function fileOfAnyTask(
  sql: Sql,
  id: string,
  accountId: string,
): Promise<FileRecord | undefined> {
  return (await sql.query<FileRecord>(OF_ANY_TASK, [id, accountId]))[0];
}

/** Gives the keys of the blobs that this leaves without a file: an earlier one's, or its own. */
export async function upsertFile(
  tx: Sql,
  { accountId, credentialId }: FileReader['caller'],
  { id, key, name, mediaType, size, expiresAt }: FileRecord,
  attempt: number,
): Promise<string[]> {
  const values = [id, accountId, credentialId, key, name, mediaType, size, attempt, expiresAt];
  const [written] = await tx.query<{ replaced: string | null }>(UPSERT, values);
  return written ? [written.replaced ?? []].flat() : [key];
}

/** Passes over any file that is not of the task's account. */
export async function attachFiles(
  tx: Sql,
  { id, accountId, owner, readScope }: FileHolder,
  ids: readonly string[],
): Promise<void> {
  await tx.query(ATTACH, [ids, accountId, id, owner, readScope]);
}

/** Deletes the files that only these tasks have. Like the two below, it gives their blobs' keys. */
export async function deleteFilesOfTasks(tx: Sql, taskIds: readonly string[]): Promise<string[]> {
  const ids = (await tx.query<{ id: string }>(DETACH, [taskIds])).map(({ id }) => id);
  return ids.length > 0 ? keysOf(tx.query(DELETE_DETACHED, [ids])) : [];
}

export function deleteUploads(tx: Sql, ids: readonly string[]): Promise<string[]> {
  return keysOf(tx.query(DELETE_UPLOADS, [ids]));
}

export function deleteExpiredUploads(tx: Sql, now: Date): Promise<string[]> {
  return keysOf(tx.query(DELETE_EXPIRED, [now]));
}

async function keysOf(rows: Promise<{ key: string }[]>): Promise<string[]> {
  return (await rows).map(({ key }) => key);
}
