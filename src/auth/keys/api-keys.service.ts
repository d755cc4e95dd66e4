import { Injectable } from '@nestjs/common';
import { type EntityManager, LessThan } from 'typeorm';
import { AuditLog } from '../../accounts/audit-log.js';
import { type PageRequest, toPage } from '../../accounts/page.js';
import { Clock } from '../../config/clock.js';
import { Database, sqlOf } from '../../database/database.js';
import { Jobs } from '../../database/jobs.js';
import type { Sql } from '../../database/sql.js';
import { A2aError } from '../../protocol/errors.js';
import type { Caller } from '../caller.js';
import { CredentialStates } from '../credential-states.js';
import { seenBy, stateOf, type Viewer } from '../credential.entity.js';
import { CredentialStore, REVOKED_QUEUE } from '../credential.store.js';
import { personBehind } from '../members/credential-person.js';
import { type Actor, auditEvent, isMember } from '../members/member.js';
import { generateSecret, hashSecret, hintOf } from '../secrets.js';
import { ApiKey, KEY_ID } from './api-key.entity.js';
import { KeyAuthority } from './key-authority.js';
import type { IssuedKey } from './key-issuer.js';

export const NO_SUCH_KEY = 'No such key, or it belongs to someone else.';

export interface KeyPage {
  readonly keys: ApiKey[];
  /** Empty on the last page. */
  readonly nextPageToken: string;
}

type RotationCheck = (tx: Sql, caller: Caller, keyId: string) => Promise<void>;

/** Lists, rotates and revokes keys. A key that the actor may not see is the same as no key. */
@Injectable()
export class ApiKeysService {
  private readonly checks: RotationCheck[] = [];

  constructor(
    private readonly database: Database,
    private readonly authority: KeyAuthority,
    private readonly store: CredentialStore,
    private readonly states: CredentialStates,
    private readonly jobs: Jobs,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  /** Newest first. Without a page size, all of them. */
  async list(viewer: Viewer, { pageSize, pageToken }: Partial<PageRequest> = {}): Promise<KeyPage> {
    const found = await this.database.orm.manager.find(ApiKey, {
      where: { ...seenBy(viewer), ...(pageToken && { id: LessThan(pageToken) }) },
      order: { id: 'DESC' },
      take: pageSize && pageSize + 1,
    });
    const { items, nextPageToken } = toPage(found, pageSize ?? Infinity);
    return { keys: items, nextPageToken };
  }

  /** Adds a rule for a credential that rotates a key, and so gets its secret. It throws to refuse. */
  beforeRotation(check: RotationCheck): void {
    this.checks.push(check);
  }

  /** Replaces the secret. The key keeps its id, and so its tasks. */
  async rotate(actor: Actor, id: string): Promise<IssuedKey> {
    const readAt = performance.now();
    const issued = await this.database.ormTransaction((manager) =>
      this.rotateIn(manager, actor, id),
    );
    this.states.learn(stateOf(issued.key), readAt);
    return issued;
  }

  /** Revoking a revoked key changes nothing. */
  async revoke(actor: Actor, id: string): Promise<ApiKey> {
    const readAt = performance.now();
    const revoked = await this.database.ormTransaction((manager) =>
      this.revokeIn(manager, actor, id),
    );
    this.states.learn(stateOf(revoked), readAt);
    this.jobs.nudge(REVOKED_QUEUE);
    return revoked;
  }

  async rotateIn(manager: EntityManager, actor: Actor, id: string): Promise<IssuedKey> {
    const tx = sqlOf(manager);
    const held = await this.authority.grantOf(manager, actor);
    const key = await this.lock(manager, actor, id);
    this.authority.assertWithin(key, held);
    if (actor !== 'server' && !isMember(actor)) {
      for (const check of this.checks) await check(tx, actor, id);
    }
    const ending = this.states.endingOf(stateOf(key));
    if (ending) throw new A2aError('CONFLICT', `The key is ${ending}. Create a new one.`);

    const secret = generateSecret(key.test ? 'test' : 'live');
    const change = {
      hash: hashSecret(secret),
      hint: hintOf(secret),
      generation: key.generation + 1,
      rotatedAt: new Date(this.clock.now()),
      rotatedBy: await personBehind(tx, actor),
    };
    await manager.update(ApiKey, { id }, change);
    await this.store.announce(tx, id);
    await this.audit.record(tx, auditEvent(actor, 'key.rotated', key, { name: key.name }));
    return { key: { ...key, ...change }, secret };
  }

  async revokeIn(manager: EntityManager, actor: Actor, id: string): Promise<ApiKey> {
    const held = await this.authority.grantOf(manager, actor);
    const key = await this.lock(manager, actor, id);
    if (key.operator && !held.operator) {
      throw new A2aError('FORBIDDEN', 'Only an operator revokes an operator key.');
    }
    if (key.revokedAt) return key;

    const revokedAt = new Date(this.clock.now());
    await manager.update(ApiKey, { id }, { revokedAt });
    const tx = sqlOf(manager);
    await this.store.announceRevoked(tx, { accountId: key.accountId, credentialId: id });
    await this.audit.record(tx, auditEvent(actor, 'key.revoked', key, { name: key.name }));
    return { ...key, revokedAt };
  }

  private async lock(manager: EntityManager, actor: Actor, id: string): Promise<ApiKey> {
    const where = actor === 'server' ? { id } : { ...seenBy(actor), id };
    const key =
      KEY_ID.test(id) &&
      (await manager.findOne(ApiKey, { where, lock: { mode: 'for_no_key_update' } }));
    if (!key) throw new A2aError('NOT_FOUND', NO_SUCH_KEY);
    return key;
  }
}
