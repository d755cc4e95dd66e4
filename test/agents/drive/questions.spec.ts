import { startAgent, type TestAgent } from 'errand-a2a/testing';
import { allAgents } from '../all-agents.js';

let agent: TestAgent;

beforeAll(async () => {
  agent = await startAgent(allAgents({}));
});
afterAll(() => agent.close());

describe('the drive with no conversation', () => {
  it.each([
    ['When the thumbnail is ready, share it', 'which file you mean'],
    ['Share the folder', 'which folder you mean'],
    ["What's in that folder?", 'which folder you mean'],
    ['Let me know when a file lands in the folder', 'which folder you mean'],
  ])('asks what %j is about', async (text, question) => {
    expect(await agent.send(text)).toMatchObject({
      state: 'TASK_STATE_INPUT_REQUIRED',
      text: expect.stringContaining(question),
    });
  });

  it('puts the answer in the place of "a folder"', async () => {
    await agent.send('Create a folder called Menus');
    const asked = await agent.send('Share a folder with Tom, then list my folders');
    expect(asked.text).toBe('Which folder?');
    const { text } = await agent.answer(asked, 'Menus');
    expect(text).toMatch(/Share link for the folder "Menus".*pass that on to Tom.*these folders/s);
  });
});
