import { labelOf, type Member, MEMBER_ROLES } from '../../auth/members/member.js';
import { type Invitation, LINK_DAYS } from '../../auth/members/password-links.js';
import { badge, card, linkButton, row, table } from '../kit/components.js';
import type { Fields } from '../kit/fields.js';
import { actionButton, button, field, form } from '../kit/forms.js';
import { type Content, html, type Html } from '../kit/html.js';
import type { PageResult } from '../kit/page.js';
import { secretPage } from '../kit/secret-page.js';
import { emailField } from '../sign-in/sign-in.fields.js';

export const MEMBERS_PATH = '/console/members';

const ROLE_OPTIONS = MEMBER_ROLES.map((role) => [role, role] as const);

const OWN_ROLE = 'Change your own role? Only another owner can make you an owner again.';

export function memberTable(members: Member[], viewer: Member, passwords: boolean): Html {
  const manages = viewer.role === 'owner';
  return table(members, [
    { label: 'Member', cell: (member) => nameOf(member, viewer) },
    { label: 'Signs in', cell: signIn },
    { label: 'Role', cell: (member) => (manages ? roleForm(member, viewer) : member.role) },
    { label: '', align: 'end', cell: (member) => manages && controls(member, passwords) },
  ]);
}

function nameOf(member: Member, viewer: Member): Content {
  const { id, email, name } = member;
  return [
    html`<strong>${email || name ? labelOf(member) : 'First owner'}</strong> `,
    member.operator && [badge('Operator', 'warn'), ' '],
    id === viewer.id && badge('You', 'info'),
    html`<small>${email && name}</small>`,
  ];
}

function signIn({ issuer, hasPassword }: Member): Content {
  if (issuer) return html`Identity provider<small>${issuer}</small>`;
  return hasPassword ? 'Password' : badge('No password yet', 'warn');
}

function roleForm(member: Member, viewer: Member): Html {
  const options = MEMBER_ROLES.map(
    (role) => html`<option ${role === member.role && 'selected'}>${role}</option>`,
  );
  const hidden = { was: member.role };
  const confirm = member.id === viewer.id ? OWN_ROLE : undefined;
  return form({ action: `${MEMBERS_PATH}/${member.id}/role`, hidden, confirm, inline: true }, [
    html`<select name="role" aria-label="Role of ${labelOf(member)}">
      ${options}
    </select>`,
    button('Change', { tone: 'plain' }),
  ]);
}

function controls(member: Member, passwords: boolean): Html {
  const path = `${MEMBERS_PATH}/${member.id}`;
  return row(
    passwords && !member.issuer && actionButton('New link', { action: `${path}/link` }),
    linkButton('Remove', `${path}/remove`, 'danger'),
  );
}

export function inviteCard(typed: Fields): Html {
  const invite = form({ action: MEMBERS_PATH, inline: true }, [
    emailField(typed.text('email')),
    field({ label: 'Name (optional)', name: 'name', value: typed.text('name') }),
    field({
      label: 'Role',
      name: 'role',
      value: typed.text('role') || 'member',
      options: ROLE_OPTIONS,
    }),
    button('Add member'),
  ]);
  const roles = html`<small
    >A member sees the account's tasks and uses the agent. An approver also decides approvals and
    stops tasks. An owner also manages keys, members and settings.</small
  >`;
  return card({ title: 'Add a member', body: [invite, roles] });
}

export function linkPage({ member, url }: Invitation): PageResult {
  return secretPage({
    title: `Link for ${labelOf(member)}`,
    advice:
      'Give this link to them alone: it sets their password. ' +
      `It works once, for ${LINK_DAYS} days, and is shown only now.`,
    secret: url,
    back: MEMBERS_PATH,
  });
}
