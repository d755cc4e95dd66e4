import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { jest } from '@jest/globals';
import type { INestApplicationContext } from '@nestjs/common';
import { Connection } from '../../src/database/connection.js';
import { isUnavailable, violatedConstraint } from '../../src/database/database-errors.js';
import { Database, sqlOf } from '../../src/database/database.js';
import { Notifications } from '../../src/database/notifications.js';
import { createStorage, DATABASES, eventually, type Storage } from '../support/index.js';
import { failureOf, openLayer, sql } from './open-layer.js';

const INSERT = sql('INSERT INTO counters (id) VALUES ($1)');
const READ = sql('SELECT value FROM counters WHERE id = $1');
const WRITE = sql('UPDATE counters SET value = $2 WHERE id = $1 RETURNING value');
const NOTIFY = sql('SELECT pg_notify($1, $2)');

describe.each(DATABASES)('the %s database', (kind) => {
  let storage: Storage;
  let app: INestApplicationContext;
  let database: Database;

  beforeAll(async () => {
    storage = await createStorage(kind);
    app = await openLayer(storage.options);
    database = app.get(Database);
    await database.orm.query('CREATE TABLE counters (id text PRIMARY KEY, value int DEFAULT 0)');
  });

  afterAll(async () => {
    await app.close();
    await storage.remove();
  });

  it('keeps concurrent transactions apart', async () => {
    await database.query(INSERT, ['shared']);
    const lock = sql('SELECT value FROM counters WHERE id = $1 FOR UPDATE');
    const increment = () =>
      database.ormTransaction(async (manager) => {
        const [row] = await sqlOf(manager).query<{ value: number }>(lock, ['shared']);
        return sqlOf(manager).query(WRITE, ['shared', row!.value + 1]);
      });
    const written = await Promise.all(Array.from({ length: 20 }, increment));
    expect(written).toContainEqual([{ value: 20 }]);
    expect(await database.query(READ, ['shared'])).toEqual([{ value: 20 }]);
  });

  it('rolls back a transaction whose work throws', async () => {
    const work = database.transaction(async (tx) => {
      await tx.query(INSERT, ['undone']);
      throw new Error('changed my mind');
    });
    await expect(work).rejects.toThrow('changed my mind');
    expect(await database.query(READ, ['undone'])).toEqual([]);
  });

  it('does not report a commit after a failure that the work swallowed', async () => {
    const bad = sql('SELECT 1 / 0');
    await expect(database.transaction((tx) => failureOf(tx.query(bad)))).rejects.toThrow(
      'rolled back',
    );
    await expect(
      database.ormTransaction((manager) => failureOf(manager.query(bad.text))),
    ).rejects.toThrow('rolled back');
  });

  it('fails a statement that was queued behind a failed one', async () => {
    const outcomes: string[] = [];
    const work = database.transaction(async (tx) => {
      const both = [tx.query(sql('SELECT 1 / $1'), [0]), tx.query(READ, ['shared'])];
      outcomes.push(...(await Promise.allSettled(both)).map(({ status }) => status));
    });
    await expect(work).rejects.toThrow('rolled back');
    expect(outcomes).toEqual(['rejected', 'rejected']);
  });

  it('refuses a transaction that is used after its end', async () => {
    const ended = await database.transaction((tx) => Promise.resolve(tx));
    await expect(ended.query(READ, ['shared'])).rejects.toThrow('had ended');
  });

  it.each<[string, () => Promise<unknown>]>([
    ['the data source', () => database.orm.query('SELECT 1')],
    ['the engine pool', () => database.query(READ, ['shared'])],
    ['a second transaction', () => database.ormTransaction(() => Promise.resolve())],
  ])('refuses %s inside a TypeORM transaction', async (_, use) => {
    const error = await failureOf(database.ormTransaction(use));
    expect(error).toMatchObject({ message: expect.stringContaining('use the manager') });
    expect(isUnavailable(error)).toBe(false);
  });

  it('lets work that outlives a TypeORM transaction use the pool', async () => {
    let resume!: () => void;
    let later!: Promise<unknown>;
    await database.ormTransaction(async () => {
      later = new Promise<void>((resolve) => (resume = resolve)).then(() =>
        database.orm.query('SELECT 1 AS one'),
      );
    });
    resume();
    expect(await later).toEqual([{ one: 1 }]);
  });

  it('names the constraint that refused a write, also through TypeORM', async () => {
    await database.query(INSERT, ['twice']);
    for (const error of [
      await failureOf(database.query(INSERT, ['twice'])),
      await failureOf(database.orm.query(INSERT.text, ['twice'])),
    ]) {
      expect(violatedConstraint(error)).toBe('counters_pkey');
      expect(isUnavailable(error)).toBe(false);
    }
  });

  it("does not take a skill's own refused connection for an outage", async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    const error = await failureOf(
      database.ormTransaction(() => once(connect(port, '127.0.0.1'), 'connect')),
    );
    expect(error).toMatchObject({ code: 'ECONNREFUSED' });
    expect(isUnavailable(error)).toBe(false);
  });

  it('plans by index even while a table is tiny', async () => {
    await database.orm.query('ANALYZE counters');
    const plan = await database.query(sql(`EXPLAIN SELECT value FROM counters WHERE id = 'x'`));
    expect(JSON.stringify(plan)).toContain('counters_pkey');
  });

  it('plans afresh on a busy connection, and keeps the order of its statements', async () => {
    const discarded = jest.spyOn(Connection.prototype, 'discardPlans');
    let rounds = 0;
    while (discarded.mock.calls.length < 2) {
      const id = `ordered ${rounds++}`;
      const [, rows] = await database.transaction((tx) =>
        Promise.all([tx.query(INSERT, [id]), tx.query(READ, [id])]),
      );
      expect(rows).toHaveLength(1);
    }
    discarded.mockRestore();
  });

  it('rolls back what a query runner leaves open, so that no one else joins it', async () => {
    const runner = database.orm.createQueryRunner();
    await runner.startTransaction();
    await runner.query(INSERT.text, ['left open']);
    await runner.release();
    expect(await database.orm.query(READ.text, ['left open'])).toEqual([]);
  });

  it('notifies every listener of what commits, and of nothing else', async () => {
    const heard: string[] = [];
    const notifications = app.get(Notifications);
    notifications.listen('News', () => {
      throw new Error('a faulty listener');
    });
    notifications.listen('News', (payload) => heard.push(payload));
    await eventually(async () => {
      await database.query(NOTIFY, ['News', 'listening']);
      return heard.length > 0;
    });
    await failureOf(
      database.transaction(async (tx) => {
        await tx.query(NOTIFY, ['News', 'undone']);
        throw new Error('rolled back');
      }),
    );
    await database.transaction((tx) => tx.query(NOTIFY, ['News', 'done']));
    await eventually(() => heard.includes('done'));
    expect(heard).not.toContain('undone');
  });

  it('does not lend a connection that was lost just after its use', async () => {
    const connection = await database.backend.enginePool.use((lent) => Promise.resolve(lent));
    await new Promise((resolve) => connection.once('end', resolve).destroy());
    expect(await database.query(READ, ['absent'])).toEqual([]);
  });

  it('goes on after losing a connection in the middle of a transaction', async () => {
    const error = await failureOf(
      database.backend.enginePool.transaction(async (connection) => {
        await connection.run(INSERT, ['lost']);
        connection.destroy();
        await connection.run(READ, ['lost']);
      }),
    );
    expect(isUnavailable(error)).toBe(true);
    expect(await database.query(READ, ['lost'])).toEqual([]);
  });
});
