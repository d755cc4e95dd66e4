import {
  CREDENTIAL_CHOICES,
  type CredentialChoice,
  type MadeCredential,
  type Removal,
} from '../../auth/management/member-removal.js';
import { labelOf, type Member } from '../../auth/members/member.js';
import { badge, banner, card, copyable, linkButton, row, table, time } from '../kit/components.js';
import type { Fields } from '../kit/fields.js';
import { formPage, type FormProblem } from '../kit/form-errors.js';
import { button, form } from '../kit/forms.js';
import { type Content, html, type Html } from '../kit/html.js';
import { page, type PageResult } from '../kit/page.js';
import { MEMBERS_PATH } from './members.view.js';

const KINDS = { key: 'API key', service: 'Service account' };

const CHOICES: Readonly<Record<CredentialChoice, string>> = {
  rotate: 'Rotate',
  revoke: 'Revoke',
  keep: 'Keep',
};

/** A choice's field is named by its credential's id. One that was left empty is no choice. */
export function readChoices(fields: Fields, made: MadeCredential[]): Map<string, CredentialChoice> {
  const chosen = made.filter(({ id }) => fields.text(id) !== '');
  return new Map(chosen.map(({ id }) => [id, fields.oneOf(id, CREDENTIAL_CHOICES)]));
}

export function removalPage(
  { member, viewer, made }: { member: Member; viewer: Member; made: MadeCredential[] },
  typed: Fields,
  problem?: FormProblem,
): PageResult {
  const self = member.id === viewer.id;
  const offered = CREDENTIAL_CHOICES.filter((choice) => choice !== 'rotate' || !self);
  const advice = html`<p class="muted">
    They made or rotated these, and may still have the secrets. Rotating gives you a new secret to
    put in place of the old one, and keeps the tasks and caps. Revoking ends it, and cancels the
    unfinished tasks that only it can see. One that you keep works on, for them too.
  </p>`;
  const list = table(made, [
    { label: 'Name', cell: nameOf },
    {
      label: 'Scopes',
      cell: ({ scopes }) => (scopes ? html`<code>${scopes.join(' ')}</code>` : 'Unrestricted'),
    },
    { label: 'Made', cell: ({ createdAt }) => time(createdAt) },
    { label: 'What happens', cell: (each) => choiceOf(each, offered, typed.text(each.id)) },
  ]);
  const none = html`<p class="muted">No working key or service account was made by them.</p>`;
  return formPage(problem, {
    title: self ? 'Remove yourself?' : `Remove ${labelOf(member)}?`,
    lead: self
      ? 'You lose access to this account at once, and the apps that you connected are revoked.'
      : 'They are signed out at once, and the apps that they connected are revoked.',
    body: [
      form({ action: `${MEMBERS_PATH}/${member.id}/remove` }, [
        card({ title: 'Keys and service accounts', body: made.length > 0 ? [advice, list] : none }),
        row(button('Remove member', { tone: 'danger' }), linkButton('Cancel', MEMBERS_PATH)),
      ]),
    ],
  });
}

/** It is no redirect, since the secrets are not stored. */
export function newSecretsPage({ member, rotated }: Removal): PageResult {
  return page({
    title: `${labelOf(member)} is removed`,
    actions: linkButton('Done', MEMBERS_PATH),
    body: [
      banner(
        'Copy the new secrets now. They are not shown again, and the old ones have stopped working.',
        'warn',
      ),
      rotated.map(({ credential: { id, kind, name }, secret }) =>
        card({
          title: name,
          body: [html`<small>${KINDS[kind]} <code>${id}</code></small>`, copyable(secret)],
        }),
      ),
    ],
  });
}

function nameOf({ name, kind, hint, test }: MadeCredential): Content {
  return html`<strong>${name}</strong> ${hint && html`<code class="muted whole">…${hint}</code>`}
    ${test && badge('Test', 'info')}<small>${KINDS[kind]}</small>`;
}

function choiceOf({ id, name }: MadeCredential, offered: CredentialChoice[], chosen: string): Html {
  const options = offered.map(
    (choice) =>
      html`<option value="${choice}" ${choice === chosen && 'selected'}>
        ${CHOICES[choice]}
      </option>`,
  );
  return html`<select name="${id}" aria-label="What happens to ${name}" required>
    <option value="">Choose…</option>
    ${options}
  </select>`;
}
