import pg from 'pg';
import {
  createStorage,
  describePostgres,
  eventually,
  queryOnce,
  type Storage,
} from '../support/index.js';
import {
  APPLIED_TABLE,
  Caller,
  collect,
  Fleet,
  kill,
  said,
  stateOf,
  type Replica,
} from './fleet.js';

describePostgres('two replicas', () => {
  let storage: Storage;
  let fleet: Fleet;
  let a: Replica;
  let b: Replica;
  const sql = <Row>(text: string, values?: unknown[]) =>
    queryOnce<Row>(storage.env.DATABASE_URL!, text, values);
  const applied = async (id: string) =>
    (
      await sql<{ what: string }>('SELECT what FROM applied WHERE task_id = $1 ORDER BY 1', [id])
    ).map(({ what }) => what);

  /** Holds a statement's locks until `release`. `awaited` resolves once somebody waits for them. */
  async function lock(statement: string, values?: unknown[]) {
    const holder = new pg.Client(storage.env.DATABASE_URL);
    await holder.connect();
    await holder.query('BEGIN');
    await holder.query(statement, values);
    const { rows } = await holder.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    const waiting = 'SELECT FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid))';
    return {
      awaited: () => eventually(async () => (await sql(waiting, [rows[0]!.pid])).length > 0),
      release: () => holder.end(),
    };
  }
  const lockTask = (id: string) => lock('SELECT FROM errand.tasks WHERE id = $1 FOR UPDATE', [id]);

  beforeAll(async () => {
    storage = await createStorage('postgres');
    await sql(APPLIED_TABLE);
    fleet = new Fleet(storage.env);
    [a, b] = await Promise.all([fleet.start(), fleet.start()]);
  });

  afterAll(async () => {
    await fleet.stop();
    await storage.remove();
  });

  it('streams a task on one while the other runs it, and resumes after it has finished', async () => {
    const { id } = await a.api.send({ skill: 'held', count: 5, holdAt: 1 });
    const stream = await b.api.subscribe(id);
    fleet.release(id);
    const events = await collect(stream);
    const first = events[0]!.id;

    expect(events.map((event) => event.id)).toEqual(events.map((_, index) => first + index));
    expect(stateOf(events.at(-1)!.response)).toBe('TASK_STATE_COMPLETED');
    expect(await collect(await a.api.subscribe(id, first))).toEqual(events);
  });

  it('gives copies of a message that reach both the same task', async () => {
    const copy = { wait: true, ...{ messageId: 'sent-to-both' } };
    const metadata = { skill: 'steps', count: 2, ms: 100 };
    const tasks = await Promise.all([a, b, a, b].map(({ api }) => api.send(metadata, copy)));

    expect(tasks[0]!.status.state).toBe('TASK_STATE_COMPLETED');
    expect(tasks).toEqual(tasks.map(() => tasks[0]));
    expect(fleet.traces(tasks[0]!.id)).toEqual([['0'], ['1']]);
  });

  it('cancels from one a task that runs on the other, and the stream agrees', async () => {
    const { id } = await a.api.send({ skill: 'steps', count: 1000, ms: 100 });
    const events = collect(await a.api.subscribe(id));
    await b.api.cancel(id);

    expect(stateOf((await events).at(-1)!.response)).toBe('TASK_STATE_CANCELED');
    expect((await b.api.get(id)).metadata).toEqual({ cancelRequested: true });
    expect(fleet.traces(id).length).toBeLessThan(1000);
  });

  it('loses nothing when the listeners are cut off', async () => {
    const { id } = await a.api.send({ skill: 'held', count: 5, holdAt: 1 });
    const events = collect(await b.api.subscribe(id, 1));
    const cut = await sql(`
      SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND state = 'idle'`);
    fleet.release(id);

    expect(cut.length).toBeGreaterThan(0);
    expect((await events).map((event) => event.id)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it('commits other tasks while one row is locked', async () => {
    const stuck = await a.api.send({ skill: 'held', count: 3, holdAt: 0 });
    const row = await lockTask(stuck.id);
    fleet.release(stuck.id);

    const other = await a.api.send({ skill: 'steps', count: 10, ms: 50 }, { wait: true });
    expect(other.status.state).toBe('TASK_STATE_COMPLETED');

    await row.release();
    await a.api.reaches(stuck.id, 'COMPLETED');
    expect(fleet.traces(stuck.id)).toEqual([['0'], ['1'], ['2']]);
  });

  it("closes a revoked key's streams on the other replica, and cancels its tasks", async () => {
    const { id, key } = await a.api.json<{ id: string; key: string }>('/v1/keys', {
      name: 'brief',
    });
    const onB = new Caller(b.url, key);
    const waiting = await onB.send({ skill: 'wait', key: 'never' });
    const running = await onB.send({ skill: 'steps', count: 1000, ms: 100 });
    const kept = await a.api.send({ skill: 'wait', key: 'never' });
    const stream = collect(await onB.subscribe(waiting.id));
    await a.api.fetch(`/v1/keys/${id}`, undefined, { method: 'DELETE' });

    await stream;
    await eventually(() => expect(onB.get(waiting.id)).rejects.toMatchObject({ status: 401 }));
    await eventually(async () => {
      const rows = await sql('SELECT state FROM errand.tasks WHERE id = ANY($1)', [
        [waiting.id, running.id],
      ]);
      expect(rows).toEqual([{ state: 'TASK_STATE_CANCELED' }, { state: 'TASK_STATE_CANCELED' }]);
    });
    expect((await a.api.get(kept.id)).status.state).toBe('TASK_STATE_WORKING');
  });

  it('fences off a replica that was frozen past its heartbeat', async () => {
    const { id } = await a.api.send({ skill: 'tally', rounds: 2, ms: 0, holdAt: 0 });
    await eventually(() => fleet.traces(id).length === 1);
    a.kill('SIGSTOP');
    fleet.release(id);
    const finished = await b.api.reaches(id, 'COMPLETED').finally(() => a.kill('SIGCONT'));
    const traces = fleet.traces(id);

    // By the time that it has run a task of its own, the thawed replica has tried all it had left.
    await eventually(() => a.api.send({ skill: 'steps', count: 2, ms: 500 }, { wait: true }));
    expect(await a.api.get(id)).toEqual(finished);
    expect(fleet.traces(id)).toEqual(traces);
    expect(await applied(id)).toEqual(['round 0', 'round 1', 'settled TASK_STATE_COMPLETED']);
  });

  // Left to itself, PostgreSQL would end the transaction after 65 s, which is longer than `reaches` waits.
  it.each(["the skill's own row", "the task's row"])(
    'takes over from a replica that was frozen while its transaction held %s',
    async (held) => {
      await sql('CREATE UNIQUE INDEX applied_once ON applied (task_id, what)');
      let gate = await lock('LOCK TABLE applied IN SHARE MODE');
      const { id } = await a.api.send({ skill: 'tally', rounds: 1, ms: 0, holdAt: 0 });
      await gate.awaited();
      if (held === "the task's row") {
        const row = await lockTask(id);
        await gate.release();
        gate = row;
        await gate.awaited();
      }
      a.kill('SIGSTOP');
      await gate.release();
      fleet.release(id);
      const finished = await b.api.reaches(id, 'COMPLETED').finally(() => a.kill('SIGCONT'));
      await sql('DROP INDEX applied_once');

      await eventually(() => a.api.send({ skill: 'steps', count: 2, ms: 500 }, { wait: true }));
      expect(await a.api.get(id)).toEqual(finished);
      expect(await applied(id)).toEqual(['round 0', 'settled TASK_STATE_COMPLETED']);
    },
  );

  it('hands its tasks over on SIGTERM, with no wait for its heartbeat and no step repeated', async () => {
    const leaving = await fleet.start();
    const { id } = await leaving.api.send({ skill: 'steps', count: 6, ms: 200 });
    const stream = collect(await leaving.api.subscribe(id));
    await eventually(() => fleet.traces(id).length >= 2);

    expect(await kill(leaving, 'SIGTERM')).toEqual({ code: 0, signal: null });
    await stream;
    await b.api.reaches(id, 'COMPLETED');
    expect(fleet.traces(id).flat()).toEqual(['0', '1', '2', '3', '4', '5']);
  });

  it('goes on with settle, and keeps the outcome, when its replica is killed', async () => {
    const { id } = await a.api.send({ skill: 'tally', rounds: 1, ms: 0, holdAt: 'settle' });
    await eventually(async () => (await applied(id)).length === 2);
    await kill(a);

    await expect(b.api.cancel(id)).rejects.toThrow('already ending');
    fleet.release(id);
    expect(said(await b.api.reaches(id, 'COMPLETED'))).toEqual([expect.any(String), 'Done.']);
    expect(await applied(id)).toEqual(['round 0', 'settled TASK_STATE_COMPLETED']);
  });
});
