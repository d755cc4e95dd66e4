import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database, sqlOf } from '../../../database/database.js';
import type { Sql } from '../../../database/sql.js';
import { CredentialStates } from '../../credential-states.js';
import { holderIdOf } from '../../credential.entity.js';
import type { Member } from '../../members/member.js';
import { MembersService } from '../../members/members.service.js';
import { App, newApp } from './app.entity.js';
import { AppsService } from './apps.service.js';
import { predecessorOf } from './predecessor.js';

/** What a member allows an app. */
export interface Consent {
  readonly member: Member;
  readonly clientId: string;
  readonly name: string;
  readonly scopes: string[];
  /** Joins the commit, so that an app never exists without its spend caps. */
  readonly alongside: (tx: Sql, app: App) => Promise<void>;
}

/** Gives those of the holders that have a cap which the app's own member did not choose. */
type ImposedCaps = (sql: Sql, holderIds: string[]) => Promise<string[]>;

/** One credential for each app and member, however often the member is asked. */
@Injectable()
export class ConnectedApps {
  private imposedCaps: ImposedCaps = () => Promise.resolve([]);

  constructor(
    private readonly database: Database,
    private readonly members: MembersService,
    private readonly apps: AppsService,
    private readonly states: CredentialStates,
  ) {}

  findImposedCapsWith(finder: ImposedCaps): void {
    this.imposedCaps = finder;
  }

  find(member: Member, clientId: string): Promise<App | null> {
    return this.database.orm.manager.findOneBy(App, { identity: identityOf(member, clientId) });
  }

  /** The earlier app whose caps a client would take over, were the member to connect it now. */
  async predecessor(
    { id: memberId, accountId }: Member,
    client: Pick<Consent, 'clientId' | 'name'>,
    manager: EntityManager = this.database.orm.manager,
  ): Promise<App | undefined> {
    const where = { accountId, memberId, kind: 'connected' } as const;
    const apps = await manager.find(App, { where, order: { id: 'DESC' } });
    const imposed = await this.imposedCaps(sqlOf(manager), apps.map(holderIdOf));
    return predecessorOf(client, apps, new Set(imposed));
  }

  /** The newest consent also bounds the tokens of earlier ones. */
  async connect({ member, clientId, name, scopes, alongside }: Consent): Promise<App> {
    const identity = identityOf(member, clientId);
    const connected = await this.database.ormTransaction(async (manager) => {
      const tx = sqlOf(manager);
      // Takes turns with other consents, and with the member's removal.
      const { accountId, id: memberId } = await this.members.lock(tx, 'server', member.id);
      const known = await manager.findOne(App, {
        where: { identity },
        lock: { mode: 'for_no_key_update' },
      });
      const earlier = !known && (await this.predecessor(member, { clientId, name }, manager));
      const holderId = earlier ? holderIdOf(earlier) : null;
      const fields = { accountId, memberId, identity, clientId, name, scopes, holderId };
      const app = known ?? newApp({ ...fields, kind: 'connected' });
      await (known ? manager.update(App, { identity }, { scopes }) : manager.insert(App, app));
      await alongside(tx, app);
      await this.apps.record(tx, member, 'app.connected', app, {
        scopes,
        ...(earlier && { capsOf: earlier.id }),
      });
      return app;
    });
    await this.states.reread(connected.id);
    return connected;
  }
}

function identityOf(member: Member, clientId: string): string {
  return `${member.id} ${clientId}`;
}
