import type { Statement } from '../database/sql.js';

const APPROVALS = `
  SELECT id, account_id AS "accountId", credential_id AS "credentialId", task_id AS "taskId",
    skill, name, test, summary, amount::float8, state, created_at AS "createdAt", expires_at AS "expiresAt",
    closed_at AS "closedAt", decided_by AS "decidedBy", requester_id AS "requesterId",
    endorser_id AS "endorserId", endorsed_by AS "endorsedBy",
    second_person OR (state = 'pending' AND EXISTS (
      SELECT FROM errand.credit_balances policy WHERE policy.account_id = $1 AND policy.second_person
    )) AS "secondPerson"
  FROM errand.approvals WHERE account_id = $1`;

export const FIND: Statement = { name: 'approvals.find', text: `${APPROVALS} AND id = $2` };

/** Merges the newest of each state. As a range, a state can be read only from the index that has it. */
export const LIST: Statement = {
  name: 'approvals.list',
  text: `
    SELECT newest.* FROM unnest($4::text[]) wanted, LATERAL (
      ${APPROVALS} AND state >= wanted AND (state, id) < (wanted, coalesce($2::text, '~'))
      ORDER BY state DESC, id DESC LIMIT $3
    ) newest ORDER BY id DESC LIMIT $3`,
};

export const INSERT: Statement = {
  name: 'approvals.insert',
  text: `
    INSERT INTO errand.approvals
      (id, account_id, credential_id, task_id, skill, summary, amount, created_at, expires_at,
        requester_id, second_person, name, test, state)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, 'pending')`,
};

export const OVERDUE: Statement = {
  name: 'approvals.overdue',
  text: `
    SELECT task_id AS "taskId" FROM errand.approvals
    WHERE state = 'pending' AND expires_at <= $1 ORDER BY expires_at LIMIT 1000`,
};

export const CLOSE: Statement = {
  name: 'approvals.close',
  text: `
    UPDATE errand.approvals SET state = $2, closed_at = $3
    WHERE task_id = ANY($1::uuid[]) AND state = 'pending'`,
};

export const EXPIRE: Statement = {
  name: 'approvals.expire',
  text: `
    UPDATE errand.approvals SET state = 'expired', closed_at = $2
    WHERE id = $1 AND state = 'pending'`,
};

export const ERASE_SUMMARIES: Statement = {
  name: 'approvals.erase-summaries',
  text: `UPDATE errand.approvals SET summary = '' WHERE task_id = ANY($1::uuid[])`,
};

/**
 * Gives no row when someone else has decided. It does not ask for `pending`: a denial ends the task,
 * which may close the row in this commit.
 */
export const DECIDE: Statement = {
  name: 'approvals.decide',
  text: `
    UPDATE errand.approvals SET state = $2, decided_by = $3, closed_at = $4
    WHERE id = $1 AND decided_by IS NULL RETURNING id`,
};

/** Gives no row when someone else was first, or the request has been closed. */
export const ENDORSE: Statement = {
  name: 'approvals.endorse',
  text: `
    UPDATE errand.approvals SET endorser_id = $2, endorsed_by = $3, second_person = TRUE
    WHERE id = $1 AND state = 'pending' AND endorser_id IS NULL RETURNING id`,
};
