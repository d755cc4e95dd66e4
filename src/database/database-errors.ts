import pg from 'pg';
import { QueryFailedError } from 'typeorm';

/** SQLSTATEs after which the server closes the connection. */
const CONNECTION_LOST = /^(08(?!P01)|57P|25P03|25P04)/;

/** SQLSTATEs of a statement that lost to another transaction. */
const CONTENTION = /^(40001|40P01|55P03)/;

/** SQLSTATEs of a statement that ran out of time, memory or connections. */
const EXHAUSTED = /^(57014|53)/;

/** SQLSTATEs of a full disk and of an I/O error. */
const STORAGE = /^(53100|58030)/;

/**
 * PostgreSQL's sources for table files. Only they tell a read-only file system from a missing
 * privilege (42501), and a disk quota from a bug (XX000).
 */
const STORAGE_SOURCES = /^(md|fd|slru)\.c (42501|XX000|58)/;

/** The driver gives this error no code. */
const TIMED_OUT = 'Query read timeout';

/** SQLSTATEs of a prepared statement that exists already, and of one that does not exist. */
const OTHER_SESSION = /^(42P05|26000)/;

/** Errors are marked where they arise, because a skill's own sockets fail with the same codes. */
const unavailable = new WeakSet<object>();

export function markUnavailable<Failure extends object>(error: Failure): Failure {
  unavailable.add(error);
  return error;
}

function driverError(error: unknown): unknown {
  return error instanceof QueryFailedError ? error.driverError : error;
}

function serverError(error: unknown): pg.DatabaseError | undefined {
  const cause = driverError(error);
  return cause instanceof pg.DatabaseError ? cause : undefined;
}

function sqlState(error: unknown): string {
  return serverError(error)?.code ?? '';
}

export function endsConnection(error: unknown): boolean {
  return CONNECTION_LOST.test(sqlState(error));
}

export function wentUnanswered(error: Error): boolean {
  return error.message === TIMED_OUT;
}

export function isContention(error: unknown): boolean {
  return CONTENTION.test(sqlState(error));
}

export function isReadOnly(error: unknown): boolean {
  return sqlState(error) === '25006';
}

export function lacksPrivilege(error: unknown): boolean {
  return sqlState(error) === '42501';
}

/** The server has no room for more: its disk is full or broken, or its transaction ids are used up. */
export function isStorageFault(error: unknown): boolean {
  const { code = '', file, routine } = serverError(error) ?? {};
  return (
    STORAGE.test(code) ||
    STORAGE_SOURCES.test(`${file} ${code}`) ||
    routine === 'GetNewTransactionId'
  );
}

/** Whether the same statement may well succeed later. */
export function isTransient(error: unknown): boolean {
  return (
    [endsConnection, isContention, isReadOnly, isStorageFault].some((is) => is(error)) ||
    EXHAUSTED.test(sqlState(error))
  );
}

/** The driver knows what it has prepared, so it is wrong only if its session was swapped. */
export function explainLostStatement(error: Error): Error {
  if (OTHER_SESSION.test(sqlState(error))) {
    error.message +=
      '. Behind a pooler in transaction mode, set ERRAND_DATABASE_POOLER=transaction ' +
      '(the option databasePooler).';
  }
  return error;
}

/**
 * Whether Errand's database failed in a way that is worth a retry or a 503. When a connection is
 * lost or a statement times out, the statement may still have committed.
 */
export function isUnavailable(error: unknown): boolean {
  return unavailable.has(error as object) || unavailable.has(driverError(error) as object);
}

/** The name of the constraint or unique index that refused a write. */
export function violatedConstraint(error: unknown): string | undefined {
  return sqlState(error).startsWith('23') ? serverError(error)?.constraint : undefined;
}
