import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import type { Caller } from '../../src/auth/caller.js';
import { Clock } from '../../src/config/clock.js';
import { LedgerReader } from '../../src/credits/ledger-reader.js';
import { Ledger } from '../../src/credits/ledger.js';
import { SpendCaps } from '../../src/credits/spend-caps.js';
import { Database } from '../../src/database/database.js';
import type { Refusal } from '../../src/protocol/errors.js';
import { sql } from '../database/open-layer.js';
import { DATABASES, startServer, type TestServer } from '../support/index.js';
import { DAY, sumOf, Tenant } from './tenant.js';

/** Holders 0 to 2 are a key, a key that it made and one made by that; 3 is the account. */
const ACCOUNT = 3;
const binds = (holder: number, key: number) => holder === ACCOUNT || holder <= key;

const cap = fc.option(fc.nat(60));
const grant = fc.record({ do: fc.constant('grant'), amount: fc.nat(60) });
const reserve = fc.record({ do: fc.constant('reserve'), task: fc.nat(5), amount: fc.nat(25) });
const caps = fc.record({ perTask: cap, perDay: cap, perMonth: cap });
const movement = fc.record({
  task: fc.nat(5),
  kind: fc.constantFrom('charge', 'charge', 'release'),
  amount: fc.nat(20),
});
const action = fc.oneof(
  grant,
  { arbitrary: reserve, weight: 4 },
  { arbitrary: fc.record({ do: fc.constant('apply'), moves: fc.array(movement) }), weight: 2 },
  fc.record({ do: fc.constant('cap'), holder: fc.nat(ACCOUNT), caps }),
  fc.record({ do: fc.constant('wait'), days: fc.constantFrom(1, 1, 17) }),
);

/** Keeps every charge, and works each answer out from the start. Task `n` belongs to key `n % 3`. */
class Model {
  available = 0;
  tasks = Array.from({ length: 6 }, () => ({ id: randomUUID(), open: 0, total: 0 }));
  charges: { key: number; day: string; amount: number }[] = [];
  caps = new Map<number, Record<string, number | null>>();

  used(holder: number, period: string): number {
    const open = this.tasks.filter((_, task) => binds(holder, task % 3)).map((task) => task.open);
    const charged = this.charges
      .filter(({ key, day }) => binds(holder, key) && day.startsWith(period))
      .map(({ amount }) => amount);
    return [...open, ...charged].reduce((sum, amount) => sum + amount, 0);
  }

  refusal(task: number, amount: number, day: string): string | undefined {
    if (amount === 0) return undefined;
    if (amount > this.available) return 'INSUFFICIENT_CREDITS';
    const over = (used: number, limit?: number | null) => used + amount > (limit ?? Infinity);
    const capped = [...this.caps].some(
      ([holder, { perTask, perDay, perMonth }]) =>
        binds(holder, task % 3) &&
        (over(this.tasks[task]!.total, perTask) ||
          over(this.used(holder, day), perDay) ||
          over(this.used(holder, day.slice(0, 7)), perMonth)),
    );
    return capped ? 'SPEND_CAP_EXCEEDED' : undefined;
  }
}

describe('the ledger', () => {
  let server: TestServer;
  let database: Database;
  let ledger: Ledger;

  beforeAll(async () => {
    server = await startServer({ database: DATABASES.at(-1)! });
    database = server.app.get(Database);
    ledger = server.app.get(Ledger);
  });

  afterAll(() => server.close());

  it('agrees with a simple model through any run of grants, spends, caps and days', async () => {
    const [clock, spendCaps] = [server.app.get(Clock), server.app.get(SpendCaps)];
    const today = () => new Date(clock.now()).toISOString().slice(0, 10);
    // At noon, so that no day ends by itself.
    clock.advance(DAY * 1.5 - (clock.now() % DAY));
    const outcomes = new Set<string | undefined>();

    const holds = fc.asyncProperty(
      fc.array(action, { minLength: 25, maxLength: 40 }),
      async (run) => {
        const first = await Tenant.create(server);
        const second = await first.makeKey();
        const { accountId } = first;
        const ids = [first, second, await second.makeKey()].map(({ key }) => key.id);
        const model = new Model();

        for (const step of run) {
          if (step.do === 'grant') {
            await ledger.grant(database, accountId, step.amount, 'server');
            model.available += step.amount;
          } else if (step.do === 'cap') {
            const holder = { accountId, id: ids[step.holder] ?? accountId };
            await spendCaps.set(holder, step.caps, 'server');
            model.caps.set(step.holder, step.caps);
          } else if (step.do === 'wait') {
            clock.advance(step.days * DAY);
          } else if (step.do === 'reserve') {
            const { amount } = step;
            const task = model.tasks[step.task]!;
            const caller = { accountId, credentialId: ids[step.task % 3] } as Caller;
            // The transaction commits after a refusal too, which must have written nothing.
            const reason = await database.transaction((tx) =>
              ledger
                .reserve(tx, { caller, taskId: task.id, amount, total: task.total + amount })
                .catch((error: Refusal) => error.reason ?? error.message),
            );
            expect(reason).toBe(model.refusal(step.task, amount, today()));
            outcomes.add(reason ?? undefined);
            if (reason) continue;
            model.available -= amount;
            task.open += amount;
            task.total += amount;
          } else {
            const movements = step.moves.map(({ kind, ...move }) => {
              const [task, key] = [model.tasks[move.task]!, move.task % 3];
              const amount = Math.min(move.amount, task.open);
              task.open -= amount;
              if (kind === 'release') model.available += amount;
              else model.charges.push({ key, day: today(), amount });
              return { accountId, credentialId: ids[key]!, taskId: task.id, kind, amount };
            });
            await database.transaction((tx) => ledger.apply(tx, movements));
          }
        }

        const balance = { available: model.available, reserved: model.used(ACCOUNT, 'never') };
        expect(await ledger.balance(accountId)).toEqual(balance);
        expect(sumOf(await first.entries(20))).toEqual(balance);
        expect(await spendCaps.withUse(accountId, [...ids, accountId])).toMatchObject(
          [0, 1, 2, ACCOUNT].map((holder) => ({
            usedToday: model.used(holder, today()),
            usedThisMonth: model.used(holder, today().slice(0, 7)),
          })),
        );
        for (const { day, credits } of await server.app.get(LedgerReader).usage(accountId, 40)) {
          expect(credits).toBe(model.used(ACCOUNT, day) - balance.reserved);
        }
      },
    );

    await fc.assert(holds, { seed: 5, numRuns: 12, endOnFailure: true });
    expect(outcomes).toEqual(new Set([undefined, 'INSUFFICIENT_CREDITS', 'SPEND_CAP_EXCEEDED']));
  });

  it.each([
    'update errand.credit_entries set amount = 1',
    'delete from errand.credit_entries',
    'truncate errand.credit_entries',
  ])('refuses to %s', async (statement) => {
    await expect(database.query(sql(statement))).rejects.toThrow('append-only');
  });

  it('checks a spend without reading entries, so that their number does not matter', async () => {
    const tenant = await Tenant.create(server, 9);
    await tenant.setCaps(tenant, { perDay: 5, perMonth: 5 });
    const caller = { accountId: tenant.accountId, credentialId: tenant.key.id } as Caller;
    const counts = sql(`
      select (seq_scan + idx_scan)::int as scans, n_tup_ins::int as inserts
      from pg_stat_xact_user_tables where relname = 'credit_entries'`);
    await database.transaction(async (tx) => {
      const [before] = await tx.query<{ scans: number; inserts: number }>(counts);
      await ledger.reserve(tx, { caller, taskId: randomUUID(), amount: 5, total: 5 });
      expect(await tx.query(counts)).toEqual([{ ...before, inserts: before!.inserts + 1 }]);
    });
  });

  it("reads only the two ends of a task's long list of entries", async () => {
    const { accountId, key } = await Tenant.create(server, 100);
    const spend = { accountId, credentialId: key.id, taskId: randomUUID() };
    await database.transaction(async (tx) => {
      const { taskId, ...caller } = spend;
      await ledger.reserve(tx, { caller: caller as Caller, taskId, amount: 99, total: 99 });
      const amounts = Array.from({ length: 12 }, (_, index) => index + 1);
      await ledger.apply(
        tx,
        amounts.map((amount) => ({ ...spend, kind: 'charge', amount })),
      );
    });
    const entries = await server.app.get(LedgerReader).ofTask(spend.taskId, 2);
    expect(entries.map(({ amount }) => amount)).toEqual([99, 1, 11, 12]);
  });

  it('books several accounts at once, whatever their labels hold', async () => {
    const tenants = [await Tenant.create(server, 9), await Tenant.create(server, 9)];
    const spends = tenants.map(({ accountId, key }) => ({
      accountId,
      credentialId: key.id,
      taskId: randomUUID(),
    }));
    await database.transaction(async (tx) => {
      for (const { taskId, ...caller } of spends) {
        await ledger.reserve(tx, { caller: caller as Caller, taskId, amount: 5, total: 5 });
      }
      const charge = { kind: 'charge', amount: 2, label: 'a\0"{b},\ud800' } as const;
      await ledger.apply(
        tx,
        spends.map((spend) => ({ ...spend, ...charge })),
      );
    });
    for (const { accountId, taskId } of spends) {
      expect(await ledger.balance(accountId)).toEqual({ available: 4, reserved: 3 });
      expect(await server.app.get(LedgerReader).ofTask(taskId)).toMatchObject([
        { kind: 'reserve', amount: 5, label: null },
        { kind: 'charge', amount: 2, label: 'a\uFFFD"{b},\uFFFD', time: expect.any(Date) },
      ]);
    }
  });
});
