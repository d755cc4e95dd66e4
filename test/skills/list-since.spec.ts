import { Database } from 'errand-a2a';
import type { TestAgent } from 'errand-a2a/testing';
import fc from 'fast-check';
import { TaskCounts } from '../../src/tasks/store/task-counts.js';
import { FASTEST } from '../support/index.js';
import { http, rpc, script, useAgent } from './scripted-agent.js';

let agent: TestAgent;
useAgent(FASTEST, {}, (ready) => (agent = ready));

const MIDNIGHT = Date.parse('2026-06-01T00:00:00Z');

/** Times on both sides of the edges of slots and of days. */
const time = fc
  .tuple(
    fc.integer({ min: -1, max: 1 }),
    fc.integer({ min: -2, max: 2 }),
    fc.constantFrom(-1, 0, 1, 5000),
  )
  .map(([days, slots, ms]) => new Date(MIDNIGHT + days * 86_400_000 + slots * 10_000 + ms));

it('counts the tasks since any time exactly, as their times move, are merged and are deleted', async () => {
  const times = new Map<string, Date>();
  const actions = fc.array(
    fc.tuple(fc.constantFrom('add', 'add', 'move', 'delete', 'merge'), time),
  );
  await fc.assert(
    fc.asyncProperty(actions, fc.array(time, { minLength: 4 }), async (actions, asked) => {
      for (const [action, at] of actions) {
        const [oldest] = times.keys();
        const id = action === 'add' ? (await agent.send(script(() => 'Done'))).id : oldest;
        if (action === 'merge' || !id) {
          await agent.app.get(TaskCounts).mergeTimes();
        } else if (action === 'delete') {
          await http(agent, 'DELETE', `/v1/a2a/tasks/${id}`);
          times.delete(id);
        } else {
          const move = 'UPDATE errand.tasks SET status_at = $2 WHERE id = $1';
          await agent.app.get(Database).orm.query(move, [id, at]);
          times.set(id, at);
        }
      }
      for (const since of asked) {
        const { result } = await rpc(agent, 'ListTasks', {
          statusTimestampAfter: since,
          pageSize: 1,
        });
        expect(result.totalSize).toBe([...times.values()].filter((at) => at >= since).length);
      }
    }),
    { seed: 20270102, numRuns: 15, endOnFailure: true },
  );
  expect(times.size).toBeGreaterThan(5);
});
