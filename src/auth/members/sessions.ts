import type { Statement } from '../../database/sql.js';
import { MEMBER_COLUMNS } from './member.js';

export const FIND_SESSION: Statement = {
  name: 'console-sessions.find',
  text: `
    SELECT ${MEMBER_COLUMNS} FROM errand.console_sessions s JOIN errand.members m ON m.id = member_id
    WHERE hash = $1 AND expires_at > $2 AND ($3 OR m.issuer IS NOT NULL)`,
};

// The lock keeps a sign-in with the old password from slipping past a change of password.
export const START_SESSION: Statement = {
  name: 'console-sessions.start',
  text: `
    INSERT INTO errand.console_sessions (hash, member_id, expires_at)
    SELECT $1, id, $3 FROM errand.members
    WHERE id = $2 AND ($4::text IS NULL OR password_hash = $4) FOR SHARE
    RETURNING hash`,
};

export const SWEEP_SESSIONS: Statement = {
  name: 'console-sessions.sweep',
  text: `
    DELETE FROM errand.console_sessions WHERE hash IN (
      SELECT hash FROM errand.console_sessions WHERE hash = $1 OR expires_at <= $2
      FOR UPDATE SKIP LOCKED)`,
};

export const END_SESSIONS: Statement = {
  name: 'console-sessions.end-all',
  text: 'DELETE FROM errand.console_sessions WHERE member_id = $1',
};
