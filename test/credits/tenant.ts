import { randomUUID } from 'node:crypto';
import type { CreatedAccountView } from '../../src/auth/management/account.dto.js';
import type { IssuedServiceAccountView } from '../../src/auth/oauth/apps/app.dto.js';
import { Clock } from '../../src/config/clock.js';
import type { LedgerEntry } from '../../src/credits/ledger-reader.js';
import type { Balance } from '../../src/credits/ledger.store.js';
import type { LedgerPage } from '../../src/credits/management/credit-views.js';
import type { Task } from '../../src/protocol/task.js';
import { Api } from '../auth/api.js';
import { Client } from '../support/client.js';
import { eventually, type TestServer } from '../support/index.js';
import type { Spending } from './spend.skill.js';

export const DAY = 86_400_000;

/** So that no day ends by itself. It is yesterday's, since tokens expire by the real time. */
export function setToNoon({ app }: TestServer): void {
  app.get(Clock).advance(-DAY / 2 - (Date.now() % DAY));
}

export interface Sent {
  task: Task;
  code?: number;
  reason?: string;
  facts?: Record<string, string>;
}

interface RpcBody<Result> {
  result: Result;
  error?: { code: number; data: { reason: string; metadata: Record<string, string> }[] };
}

/** One key of an account, with the calls that the credit tests make. */
export class Tenant {
  readonly api: Api;

  constructor(
    readonly url: string,
    readonly accountId: string,
    readonly key: { id: string; key: string },
  ) {
    this.api = new Api(url, key.key);
  }

  /** A new account, so that tests which share a server share no credits. */
  static async create(server: { url: string; key: string }, credits = 0): Promise<Tenant> {
    const operator = new Api(server.url, server.key);
    const { body } = await operator.call<CreatedAccountView>('POST /v1/accounts', { name: 'Acme' });
    if (credits > 0)
      await operator.call(`POST /v1/accounts/${body.id}/credits`, { amount: credits });
    return new Tenant(server.url, body.id, body.firstKey);
  }

  async makeKey(request?: object): Promise<Tenant> {
    return new Tenant(this.url, this.accountId, await this.api.createKey(request));
  }

  /** A service account that this key makes, with an OAuth access token in place of a key. */
  async makeToken(): Promise<Tenant> {
    const { body } = await this.api.call<IssuedServiceAccountView>('POST /v1/apps', {
      name: 'Job',
    });
    const response = await fetch(`${this.url}/oauth/token`, {
      method: 'POST',
      body: new URLSearchParams({
        grant_type: 'client_credentials',
        client_id: body.id,
        client_secret: body.clientSecret,
      }),
    });
    const { access_token: key } = (await response.json()) as { access_token: string };
    expect(key).toEqual(expect.any(String));
    return new Tenant(this.url, this.accountId, { id: body.id, key });
  }

  async rpc<Result = Task>(method: string, params: object): Promise<RpcBody<Result>> {
    return (await new Client({ url: this.url, key: this.key.key }).rpc(method, params)).body;
  }

  async send(fields: object, configuration?: object): Promise<Sent> {
    const message = {
      messageId: randomUUID(),
      role: 'ROLE_USER',
      parts: [{ text: 'Go' }],
      ...fields,
    };
    const { result, error } = await this.rpc<Sent>('SendMessage', { message, configuration });
    const info = error?.data[0];
    return { task: result?.task, code: error?.code, reason: info?.reason, facts: info?.metadata };
  }

  spend(spending: Spending, fields?: object, configuration?: object): Promise<Sent> {
    return this.send({ metadata: { skill: 'spend', ...spending }, ...fields }, configuration);
  }

  /** Waits until the task is in a state, which is named without its prefix. */
  reaches(id: string, state: string): Promise<Task> {
    return eventually(async () => {
      const { result } = await this.rpc('GetTask', { id });
      expect(result.status.state).toBe(`TASK_STATE_${state}`);
      return result;
    });
  }

  setCaps(holder: Tenant | 'account', caps: object) {
    const path = holder === 'account' ? 'account' : `credentials/${holder.key.id}`;
    return this.api.call(`PATCH /v1/${path}/caps`, caps);
  }

  setThreshold(threshold: number | null) {
    return this.api.call('PUT /v1/account/approval-policy', { threshold });
  }

  async balance(): Promise<Balance> {
    return (await this.api.call<{ credits: Balance }>('GET /v1/account')).body.credits;
  }

  /** The whole ledger, oldest first. */
  async entries(pageSize = 100): Promise<LedgerEntry[]> {
    const entries: LedgerEntry[] = [];
    let token = '';
    do {
      const route = `GET /v1/account/ledger?pageSize=${pageSize}&pageToken=${token}`;
      const { body } = await this.api.call<LedgerPage>(route);
      entries.push(...body.entries);
      token = body.nextPageToken;
    } while (token);
    return entries.reverse();
  }

  async actions(): Promise<string[]> {
    const { body } = await this.api.call<{ entries: { action: string }[] }>('GET /v1/audit');
    return body.entries.map(({ action }) => action).reverse();
  }
}

/** The balance that a ledger adds up to. No prefix of it may be negative. */
export function sumOf(entries: Pick<LedgerEntry, 'kind' | 'amount'>[]): Balance {
  let available = 0;
  let reserved = 0;
  for (const { kind, amount } of entries) {
    available += { grant: amount, reserve: -amount, charge: 0, release: amount }[kind];
    reserved += { grant: 0, reserve: amount, charge: -amount, release: -amount }[kind];
    if (available < 0 || reserved < 0) throw new Error('The ledger went below zero.');
  }
  return { available, reserved };
}
