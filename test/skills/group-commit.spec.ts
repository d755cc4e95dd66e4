import type { TestAgent } from 'errand-a2a/testing';
import { TaskCommitter } from '../../src/tasks/store/task-committer.js';
import { FASTEST } from '../support/index.js';
import { script, useAgent } from './scripted-agent.js';

let agent: TestAgent;
useAgent(FASTEST, {}, (ready) => (agent = ready));

describe('two changes to one task in one group', () => {
  it('lands the first, and tells the second that the task has moved on', async () => {
    const { id } = await agent.send(script((task) => task.ask('q', 'Well?')));
    const committer = agent.app.get(TaskCommitter);
    const read = async () => (await committer.transaction((tx) => committer.lock(tx, id)))!;
    const head = await read();
    const landed = await Promise.all(
      ['first', 'second'].map((key) => {
        const draft = committer.draft(head);
        draft.note({ question: { key } });
        return committer.commit(head, () => draft, true);
      }),
    );
    expect(landed).toEqual([true, false]);
    expect((await read()).control.question?.key).toBe('first');
  });
});
