import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Part, Task } from 'errand-a2a';
import { startAgent, type TestAgent } from 'errand-a2a/testing';
import { Database } from '../../src/database/database.js';
import { AccountFiles } from '../../src/files/account-files.js';
import { Api } from '../auth/api.js';
import { createAccount } from '../console/agent.js';
import { signedIn } from '../console/visitor.js';
import { Client, rpcBody } from '../support/client.js';
import { createStorage, DATABASES, eventually, type Storage } from '../support/index.js';
import { CopySkill } from './copy.skill.js';

const MB = 1_000_000;
const linkOf = (task: Task) => task.artifacts![0]!.parts[0]!;
const idOf = ({ url }: Part) => /file_\w+/.exec(url!)![0];
const inline = (bytes: Buffer): Part => ({ raw: bytes.toString('base64'), filename: 'a.bin' });

describe.each(DATABASES)('files on the %s database', (kind) => {
  let storage: Storage;
  let folder: string;
  let root: TestAgent;
  let agent: TestAgent;
  let api: Api;
  let accountId: string;
  let outside: string;
  const hooks: string[] = [];
  const elsewhere = createServer(async (request, response) => {
    if (request.method === 'POST') hooks.push(await text(request));
    if (request.url === '/moved') response.writeHead(302, { location: '/file' });
    if (request.url === '/away') response.writeHead(302, { location: `${outside}/file` });
    if (request.url === '/gone') response.writeHead(404);
    response.end(request.url === '/big' ? Buffer.alloc(7 * MB) : 'From elsewhere');
  });

  beforeAll(async () => {
    await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
    outside = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
    storage = await createStorage(kind);
    folder = await mkdtemp(join(tmpdir(), 'errand-files-'));
    const limits = { maxFileBytes: 6 * MB, fileQuotaBytes: 12 * MB };
    // The same server is allowed by its name, and not by its address.
    const allowed = { fileAllow: ['localhost'], pushAllow: ['127.0.0.1'] };
    root = await startAgent({
      providers: [CopySkill],
      options: { ...storage.options, ...limits, ...allowed, blobDir: folder, logLevel: 'silent' },
    });
  });
  beforeEach(async () => {
    ({ api, id: accountId } = await createAccount(new Api(root.url, root.key)));
    agent = root.as(api.key!);
  });
  afterAll(async () => {
    await root?.close();
    elsewhere.close().closeAllConnections();
    await storage.remove();
    await rm(folder, { recursive: true });
  });

  const held = async () =>
    (await readdir(folder, { recursive: true })).filter((name) => name !== 'incoming');
  const query = (statement: string, values: unknown[] = []) =>
    root.app.get(Database).orm.query(statement, values);
  const status = async (url?: string, key?: string, method = 'GET') =>
    (await fetch(url!, { method, headers: key ? { authorization: `Bearer ${key}` } : {} })).status;
  const copy = async (content = 'Hello') =>
    agent.send({ parts: [await agent.upload('a.txt', content)] });
  const storedBytes = async ({ id }: Task) => {
    const [{ bytes }] = await query(
      `SELECT (SELECT sum(size) FROM errand.task_log WHERE task_id = $1) + (SELECT
         coalesce(sum(length(entries::text)), 0) FROM errand.task_journal WHERE task_id = $1) AS bytes`,
      [id],
    );
    return Number(bytes);
  };
  const rpc = (method: string, params: object, path = '/a2a', version = '1.0') =>
    new Client({ url: root.url, key: agent.key })
      .http(path, {
        body: rpcBody(method, params),
        headers: { accept: 'application/json, text/event-stream', 'a2a-version': version },
      })
      .then(({ text }) => text);

  it('takes a 5 MB PDF in and gives one out, with no bytes in the log or the journal', async () => {
    const bytes = randomBytes(5 * MB);
    const upload = await agent.upload('Größe.pdf', bytes);
    expect((await agent.download(upload)).equals(bytes)).toBe(true);
    const task = await agent.send({ parts: [{ url: upload.url }] });
    expect(linkOf(task)).toMatchObject({
      filename: 'copy of Größe.pdf',
      mediaType: 'application/pdf',
    });
    const response = await fetch(linkOf(task).url!);
    expect(response.headers.get('content-type')).toBe('application/pdf');
    expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
    expect(await storedBytes(task)).toBeLessThan(5000);
  });

  it('leaves a small inline file as it is', async () => {
    const part = inline(randomBytes(64 * 1024));
    expect(linkOf(await agent.send({ text: 'echo', parts: [part] }))).toEqual(part);
  });

  it('stores a large inline file once, gives it to the skill inline, and knows it again', async () => {
    const bytes = randomBytes(500_000);
    const before = await held();
    const message = { text: 'echo', parts: [inline(bytes)], messageId: randomUUID() };
    const task = await agent.send(message);
    expect((await agent.download(linkOf(task))).equals(bytes)).toBe(true);
    expect(await storedBytes(task)).toBeLessThan(5000);
    expect((await agent.send(message)).id).toBe(task.id);
    const other = { ...message, parts: [inline(randomBytes(500_000))] };
    await expect(agent.send(other)).rejects.toMatchObject({ reason: 'MESSAGE_ID_REUSED' });
    await eventually(async () => expect(await held()).toHaveLength(before.length + 1));
    const { text } = await agent.send({ text: 'inline', parts: [inline(bytes)] });
    expect(text).toBe(createHash('sha256').update(bytes).digest('hex'));
  });

  it("puts a file in a question, opens the answer's, and saves nothing again on a replay", async () => {
    CopySkill.saves = 0;
    const asking = await agent.send('ask');
    expect(String(await agent.download(asking.status.message!.parts[1]))).toBe('Draft 1');
    const bytes = randomBytes(300_000);
    const task = await agent.answer(asking, { parts: [inline(bytes)] });
    expect((await agent.download(linkOf(task))).equals(bytes)).toBe(true);
    expect([CopySkill.saves, (await storedBytes(task)) < 10_000]).toEqual([1, true]);
  });

  it("replaces the file of a step's failed attempt", async () => {
    const before = await held();
    expect(String(await agent.download(linkOf(await agent.send('retry'))))).toBe('Attempt 2');
    await eventually(async () => expect(await held()).toHaveLength(before.length + 1));
  });

  it('opens a file for a direct reply', async () => {
    const parts = [await agent.upload('a.txt', 'Hello')];
    expect((await agent.reply({ text: 'peek', parts })).text).toBe('Hello');
  });

  it.each([
    ['localhost', '/moved', 'From elsewhere'],
    ['localhost', '/gone', 'status 404'],
    ['localhost', '/big', 'over the limit'],
    ['localhost', '/away', 'ERRAND_FILE_ALLOW'],
    ['127.0.0.1', '/file', 'ERRAND_FILE_ALLOW'],
  ])('fetching from %s%s ends with "%s"', async (host, path, said) => {
    const task = await agent.send(`open ${outside.replace('127.0.0.1', host)}${path}`);
    expect(task.text).toContain(said);
  });

  it('gives a link that works in every way that a task is read or sent', async () => {
    const parts = [{ url: (await agent.upload('a.txt', 'Hello')).url }];
    const message = (more: Part[] = parts) => ({
      messageId: randomUUID(),
      role: 'ROLE_USER',
      parts: more,
    });
    const configuration = { taskPushNotificationConfig: { url: `${outside}/hook` } };
    const { id } = await agent.send({ parts });
    const asking = await agent.send('ask');
    await rpc('SendMessage', { message: message([{ text: 'ask' }]), configuration });
    const answers = [
      await rpc('SendMessage', { message: message() }),
      await rpc('SendStreamingMessage', { message: message() }),
      await rpc('GetTask', { id }),
      await rpc('tasks/get', { id }, '/a2a', '0.3'),
      await rpc('ListTasks', { includeArtifacts: true }),
      await rpc('CancelTask', { id: asking.id }),
      await rpc('tools/call', { name: 'get_task', arguments: { taskId: id } }, '/mcp'),
      await eventually(() => hooks.find((body) => body.includes('draft.txt'))!.toString()),
    ];
    for (const answer of answers) {
      expect(answer).not.toContain('errand-file:');
      expect(answer).toContain('/v1/files/');
      for (const [link] of answer.matchAll(/http:[\w./:]+\/v1\/files\/[\w./-]+/g)) {
        expect(await (await fetch(link)).text()).toMatch(/^(Hello|Draft \d+)$/);
      }
    }
  });

  it("links to a task's files in the console", async () => {
    const task = await copy();
    const owner = await signedIn(root, accountId, 'owner');
    const path = `/console/files/${idOf(linkOf(task))}`;
    expect(JSON.stringify(await owner.get(`/console/tasks/${task.id}`))).toContain(path);
    expect(await owner.get(path)).toMatchObject({ status: 200 });
  });

  it('ends a link after its time, and gives a new one with the task', async () => {
    const task = await copy();
    const { url } = linkOf(task);
    expect(await status(url!.replace(/\.(\d{10})\./, '.9$1.'))).toBe(404);
    await agent.advance('62m');
    await expect(agent.download({ url })).rejects.toThrow('Read the task again');
    expect(await status(linkOf(await agent.get(task)).url)).toBe(200);
  });

  it.each(['account', 'credential'])('keeps files from another %s', async (who) => {
    const other = who === 'account' ? await createAccount(new Api(root.url, root.key)) : undefined;
    const stranger = root.as(other?.api.key ?? (await api.createKey()).key);
    const upload = await agent.upload('a.txt', 'Secret');
    for (const file of [upload, linkOf(await copy())]) {
      const plain = `${root.url}/v1/files/${idOf(file)}`;
      expect([await status(plain), await status(plain, stranger.key)]).toEqual([401, 404]);
      expect(await status(plain, stranger.key, 'DELETE')).toBe(404);
      for (const url of [file.url, `errand-file:${idOf(file)}`]) {
        await expect(stranger.send({ parts: [{ url }] })).rejects.toThrow('No such file');
        expect((await stranger.send(`open ${url}`)).text).toContain('No such file');
      }
      const named = await stranger.send(`name errand-file:${idOf(file)}`);
      expect(await status(linkOf(named).url)).toBe(404);
    }
  });

  it('removes a file with the last task that has it', async () => {
    const before = await held();
    const first = await copy();
    const second = await agent.send({ text: 'again', contextId: first.contextId });
    await api.call(`DELETE /v1/a2a/tasks/${first.id}`);
    expect([await status(linkOf(first).url), await status(linkOf(second).url)]).toEqual([404, 200]);
    await api.call(`DELETE /v1/a2a/tasks/${second.id}`);
    await eventually(async () => expect(await held()).toEqual(before));
  });

  it('holds an account to its quota, also with uploads at once, until it makes room', async () => {
    const upload = () => agent.upload('a.bin', Buffer.alloc(5 * MB));
    const first = await upload();
    const results = await Promise.allSettled([upload(), upload(), upload()]);
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    await expect(upload()).rejects.toThrow(/413.*quota/);
    await expect(agent.upload('a.bin', Buffer.alloc(7 * MB))).rejects.toThrow(/413.*limit/);
    const spare = await agent.upload('b.bin', Buffer.alloc(1.5 * MB));
    const { status: ending } = await agent.send({ parts: [spare] });
    expect(ending.message!.metadata).toEqual({ reason: 'FILE_QUOTA_EXCEEDED' });
    expect(await status(spare.url, agent.key, 'DELETE')).toBe(409);
    expect(await status(first.url, agent.key, 'DELETE')).toBe(204);
    await upload();
  });

  it('removes an upload that no message has used in a day, and no other', async () => {
    const [unused, task] = [await agent.upload('a.txt', 'Hello'), await copy()];
    await agent.advance('25h');
    await expect(agent.send({ parts: [unused] })).rejects.toThrow('No such file');
    await root.app.get(AccountFiles).sweep();
    const kept = await query('SELECT blob_key AS key FROM errand.files WHERE expires_at IS NULL');
    const keys = kept.map(({ key }: { key: string }) => key).sort();
    await eventually(async () => expect((await held()).sort()).toEqual(keys));
    const { history } = await agent.get(task);
    expect(String(await agent.download(history[0]!.parts[0]))).toBe('Hello');
  });
});
