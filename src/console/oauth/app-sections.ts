import { Injectable } from '@nestjs/common';
import type { Member } from '../../auth/members/member.js';
import { MembersService } from '../../auth/members/members.service.js';
import { type App, APP_KINDS, type AppKind } from '../../auth/oauth/apps/app.entity.js';
import { AppsService } from '../../auth/oauth/apps/apps.service.js';
import { hasOAuthServer } from '../../auth/oauth/oauth-addresses.js';
import { OAuthSettings } from '../../config/settings.js';
import { fullNameOf, type Spender, Spenders } from '../../credits/spenders.js';
import { credentialPath } from '../credits/credential-name.js';
import {
  badge,
  card,
  type Column,
  emptyState,
  linkButton,
  nextPage,
  row,
  table,
  time,
} from '../kit/components.js';
import { actionButton } from '../kit/forms.js';
import { type Content, html, withQuery } from '../kit/html.js';
import { TokenPageSections, type WaitingUnder } from '../kit/token-page-sections.js';
import { makerNote } from '../tokens/maker.view.js';

export const APPS_PATH = '/console/apps';

const PAGE_SIZE = 50;

const WORDS: Record<AppKind, [title: string, ifNone: string]> = {
  connected: ['Connected apps', 'An app appears here once a member has allowed it.'],
  service: ['Service accounts', 'They let a program get tokens with no person present.'],
  outside: ['From your own sign-in or code', 'A caller appears here with its first call.'],
};

const CLIENT_ID: Column<App> = {
  label: 'Client id',
  cell: ({ clientId }) => clientId && html`<code>${clientId}</code>`,
};

interface SectionOptions {
  readonly waitingUnder: WaitingUnder;
  readonly pageToken?: string;
  readonly withRevoked?: boolean;
}

/** Lists apps and service accounts on the tokens page. */
@Injectable()
export class AppSections {
  constructor(
    private readonly config: OAuthSettings,
    private readonly apps: AppsService,
    private readonly members: MembersService,
    private readonly spenders: Spenders,
    sections: TokenPageSections,
  ) {
    for (const kind of APP_KINDS) {
      sections.add(async (member, waitingUnder) => {
        return (await this.shows(kind, member)) && this.section(kind, member, { waitingUnder });
      });
    }
  }

  async section(
    kind: AppKind,
    member: Member,
    { waitingUnder, pageToken, withRevoked }: SectionOptions,
  ): Promise<Content> {
    const query = { kind, pageSize: PAGE_SIZE, pageToken, current: !withRevoked };
    const { items, nextPageToken } = await this.apps.list(member, query);
    const members = await this.members.list(member.accountId);
    const known = await this.spenders.byId(
      member.accountId,
      items.map(({ id }) => id),
    );
    const columns: Column<App>[] = [
      {
        label: 'Name',
        cell: (app) => [nameCell(app, known.get(app.id)!), makerNote(app, members)],
      },
      ...(kind === 'connected' ? [] : [CLIENT_ID]),
      { label: 'Since', cell: ({ createdAt }) => time(createdAt) },
      { label: 'Tasks', cell: ({ id }) => waitingUnder(id) },
      {
        label: '',
        cell: (app) => mayManage(member, app) && buttons(app, fullNameOf(known.get(app.id)!)),
        align: 'end',
      },
    ];
    const revoked = withRevoked ? 'shown' : undefined;
    const withRevokedPath = withQuery(APPS_PATH, { kind, revoked: 'shown' });
    const [title, ifNone] = WORDS[kind];
    const mayCreate = kind === 'service' && member.role === 'owner';
    return card({
      title,
      actions: [
        !withRevoked && linkButton('Show revoked', withRevokedPath),
        mayCreate && linkButton('New service account', `${APPS_PATH}/new`),
      ],
      body: [
        table(items, columns, emptyState('None yet', ifNone)),
        nextPage(nextPageToken && withQuery(APPS_PATH, { kind, revoked, after: nextPageToken })),
      ],
    });
  }

  private async shows(kind: AppKind, member: Member): Promise<boolean> {
    if (kind !== 'connected' && member.role === 'member') return false;
    if (kind !== 'outside') return hasOAuthServer(this.config);
    if (this.config.identityProvider) return true;
    // Authenticators and named callers need no setting, so their list shows once it has an entry.
    return (await this.apps.list(member, { kind, pageSize: 1 })).items.length > 0;
  }
}

/** An approver sees everyone's apps, to stop their tasks, and manages only their own. */
function mayManage({ id, role }: Member, { memberId }: App): boolean {
  return role === 'owner' || memberId === id;
}

/** An outside caller keeps its identity for as long as it is blocked. */
function isBlocked({ revokedAt, identity }: App): boolean {
  return revokedAt !== null && identity !== null;
}

function nameCell(app: App, spender: Spender): Content {
  const { id, scopes, test, revokedAt } = app;
  return html`<a href="${credentialPath(id)}"><strong>${fullNameOf(spender)}</strong></a>
    ${test && badge('Test')}
    ${revokedAt && (isBlocked(app) ? badge('Blocked', 'bad') : badge('Revoked'))}
    <div class="muted">${scopes?.join(', ')}</div>`;
}

function buttons(app: App, name: string): Content {
  const { id, kind, revokedAt } = app;
  const path = `${APPS_PATH}/${id}`;
  if (revokedAt)
    return isBlocked(app) && actionButton('Allow again', { action: `${path}/unblock` });
  const rotate = `Replace the secret of ${name}? Its tokens stop working.`;
  const revoke = `Revoke ${name}? Unfinished tasks that only it can see are canceled.`;
  return row(
    kind === 'service' && actionButton('Rotate', { action: `${path}/rotate`, confirm: rotate }),
    actionButton('Revoke', { action: `${path}/revoke`, confirm: revoke, tone: 'danger' }),
  );
}
