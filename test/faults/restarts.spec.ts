import { createStorage, DATABASES, eventually, type Storage } from '../support/index.js';
import { Fleet, kill, said } from './fleet.js';

describe.each(DATABASES)('a lone server on the %s database', (database) => {
  let storage: Storage;
  let fleet: Fleet;

  beforeEach(async () => {
    storage = await createStorage(database);
    fleet = new Fleet(storage.env);
  });

  afterEach(async () => {
    await fleet.stop();
    await storage.remove();
  });

  it('has every acknowledged task after kill -9, and resumes those that were running or waiting', async () => {
    const first = await fleet.start();
    const stepping = await first.api.send({ skill: 'held', count: 4, holdAt: 2 });
    const waiting = await first.api.send({ skill: 'wait', key: 'later' });
    const asking = await first.api.send({ skill: 'ask' }, { wait: true });
    const acknowledged: string[] = [];
    const senders = Array.from({ length: 8 }, async () => {
      for (;;) {
        acknowledged.push((await first.api.send({})).id);
      }
    });
    const sending = Promise.allSettled(senders);
    await eventually(() => acknowledged.length >= 50 && fleet.traces(stepping.id).length === 3);
    await kill(first);
    await sending;
    fleet.release(stepping.id);

    const { api } = await fleet.start();
    for (const id of acknowledged) {
      expect((await api.reaches(id, 'COMPLETED')).artifacts).toHaveLength(1);
    }
    const stepped = await api.reaches(stepping.id, 'COMPLETED');
    expect(said(stepped)).toEqual(['step 0', 'step 1', 'step 2', 'step 3', 'Took 4 steps.']);
    expect(fleet.traces(stepping.id).flat()).toEqual(['0', '1', '2', '2', '3']);

    await api.emit('later');
    await api.reaches(waiting.id, 'COMPLETED');
    const answered = await api.send({}, { wait: true, text: 'yes', ...{ taskId: asking.id } });
    expect(answered.artifacts).toMatchObject([{ parts: [{ text: 'yes' }] }]);
  });
});

describe('a task that kills its process', () => {
  it('ends FAILED with the reason, while its neighbours complete', async () => {
    const storage = await createStorage('embedded');
    const fleet = new Fleet(storage.env);
    try {
      let replica = await fleet.start();
      // Each neighbour is inside one long step whenever the process dies beside it.
      const neighbours = await Promise.all(
        [1, 2, 3].map(() => replica.api.send({ skill: 'steps', count: 1, ms: 1000 })),
      );
      const poison = await replica.api.send({ skill: 'poison' });
      // Its pauses are random and double, to minutes. With no neighbour left, they separate nothing.
      const look = async ({ api } = replica) => {
        const others = await Promise.all(neighbours.map(({ id }) => api.get(id)));
        if (others.every(({ status }) => status.state === 'TASK_STATE_COMPLETED')) {
          await api.json('/v1/tasks/retry', { ids: [poison.id] });
        }
        return api.get(poison.id);
      };
      const failed = await eventually(
        async () => {
          const task = await look().catch(async (error) => {
            if (error.status) throw error;
            await replica.exited;
            replica = await fleet.start().catch(() => replica);
          });
          return task?.status.state === 'TASK_STATE_FAILED' && task;
        },
        { timeout: 400_000 },
      );

      expect(failed.status.message).toMatchObject({
        metadata: { reason: 'TASK_CRASHED' },
        parts: [{ text: expect.stringContaining('died again and again') }],
      });
      for (const { id } of neighbours) {
        expect(said(await replica.api.reaches(id, 'COMPLETED'))).toEqual([
          'step 0',
          'Took 1 steps.',
        ]);
      }
    } finally {
      await fleet.stop();
      await storage.remove();
    }
  }, 440_000);
});
