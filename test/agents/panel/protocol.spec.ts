import { createHmac, randomUUID } from 'node:crypto';
import { type ListTasksResponse, type Task, verifyPush } from 'errand-a2a';
import * as openid from 'openid-client';
import { fetchWith } from '../../a2a/clients/agent-client.js';
import { BINDINGS } from '../../a2a/clients/bindings.js';
import { connect } from '../../mcp/client.js';
import { createServiceAccount } from '../../oauth/app.js';
import { answer, Receiver } from '../../push/receiver.js';
import { Client, type Json, rpcBody } from '../../support/client.js';
import { eventually, TEST_KEY, type TestServer } from '../../support/index.js';
import { addressOf } from '../all-agents.js';
import { Asker, askMessage, BAKERY, linkOf, resultsOf, startPanel } from './asker.js';
import { Person } from './person.js';

const SCOPES = [
  ...['questions:read', 'questions:write', 'templates:read', 'account:read', 'webhooks:read'],
  ...['webhooks:write', 'apps:read', 'apps:write', 'organization:read', 'organization:write'],
  ...['members:read', 'members:write', 'audit:read', 'events:read'],
];

let server: TestServer;
let address: string;
let receiver: Receiver;
let asker: Asker;

beforeAll(async () => {
  receiver = await new Receiver().start();
  server = await startPanel({ pushAllow: ['127.0.0.1'], pushRetries: [50] });
  address = addressOf('panel', server);
});
beforeEach(async () => void (asker = await Asker.on(server)));
afterAll(() => Promise.all([server.close(), receiver.stop()]));

async function post(body: unknown, headers: Record<string, string> = {}, key = asker.key.key) {
  const answer = await new Client({ url: address, key }).http('/a2a', { body, headers });
  return { ...answer, ...answer.body };
}

const read = async (path: string, headers = {}): Promise<Json> =>
  (await fetch(server.url + path, { headers })).json();

describe('the card', () => {
  it('names the skills, the endpoints, the capabilities, the sign-in flows and the scopes', async () => {
    const card = await read('/agents/panel/.well-known/agent-card.json', { 'a2a-version': '1.0' });
    expect(card.skills.map(({ id }: { id: string }) => id).sort()).toEqual(['ask', 'estimate']);
    expect(card.capabilities).toMatchObject({
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
    });
    for (const [protocolBinding, path] of Object.entries({ JSONRPC: '', 'HTTP+JSON': '/rest' })) {
      const url = `${address}/a2a${path}`;
      expect(card.supportedInterfaces).toContainEqual(
        expect.objectContaining({ protocolBinding, protocolVersion: '1.0', url }),
      );
    }
    const schemes = JSON.stringify(card.securitySchemes);
    for (const name of [
      'authorizationCode',
      'deviceCode',
      'clientCredentials',
      'questions:write',
    ]) {
      expect(schemes).toContain(`"${name}"`);
    }
    const { scopes_supported: offered } = await read('/.well-known/oauth-authorization-server');
    expect(offered).toEqual(expect.arrayContaining(SCOPES));
    expect((await post(rpcBody('GetExtendedAgentCard', {}))).result.skills).toEqual(card.skills);
  });

  it('comes in 0.3 by the header and at agent.json', async () => {
    const card = await read('/agents/panel/.well-known/agent-card.json', { 'a2a-version': '0.3' });
    expect(card).toMatchObject({ protocolVersion: '0.3.0', url: `${address}/a2a` });
    expect(await read('/agents/panel/.well-known/agent.json')).toEqual(card);
  });
});

describe('signing in', () => {
  it('challenges a missing token, and names a missing scope', async () => {
    const anonymous = await fetch(`${address}/a2a`, { method: 'POST' });
    expect(anonymous.status).toBe(401);
    expect(anonymous.headers.get('www-authenticate')).toMatch(/^Bearer/);

    const { key } = await asker.withScopes('questions:read');
    const refused = await post(rpcBody('SendMessage', { message: askMessage({}) }), {}, key.key);
    expect(refused.status).toBe(403);
    expect(refused.error.message).toContain('questions:write');
  });

  it("takes a service account's token for the MCP resource, the default, and for no other", async () => {
    const task = await asker.ask();
    const { client } = await createServiceAccount(asker.api);
    for (const asked of [
      {},
      { resource: `${server.url}/mcp` },
      { resource: `${address}/mcp` },
    ] as Record<string, string>[]) {
      const { access_token: token } = await openid.clientCredentialsGrant(client, asked);
      expect((await post(rpcBody('GetTask', { id: task.id }), {}, token)).result.id).toBe(task.id);
    }
    const other = openid.clientCredentialsGrant(client, { resource: `${server.url}/other` });
    await expect(other).rejects.toMatchObject({ error: 'invalid_target' });
  });
});

describe('ask', () => {
  it('answers the documented request with a working task, its count and its metadata', async () => {
    const message = askMessage({}, { messageId: '6f1c0a52-8d1e-4f3b-9a51-0b8f1d2c7e44' });
    const configuration = { returnImmediately: true };
    const { task } = (await post(rpcBody('SendMessage', { message, configuration }))).result;
    expect(task).toMatchObject({
      contextId: task.id,
      status: {
        state: 'TASK_STATE_WORKING',
        message: { role: 'ROLE_AGENT', parts: [{ text: '0 of 50 answered' }] },
        timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      },
    });
    expect(task.metadata).toEqual({
      questionId: task.id,
      status: 'live',
      answered: 0,
      heads: 50,
      creditsReserved: 1000,
      creditsSpent: 0,
      answerUrl: expect.stringMatching(`^${server.url}/panel/answer/[\\da-f]{40}$`),
    });
    await asker.published(task);
    expect((await fetch(linkOf(task))).status).toBe(200);
  });

  it('is chosen in the metadata too, keeps a contextId, and asks 50 people by default', async () => {
    const parts = [{ data: { question: { ...BAKERY, n: undefined } } }];
    const task = await asker.ask({}, { parts, metadata: { skill: 'ask' }, contextId: 'launch-7' });
    expect(task).toMatchObject({ contextId: 'launch-7', metadata: { heads: 50 } });
  });

  it('answers in the shapes of the method that was used, with no version header', async () => {
    const { id } = await asker.ask();
    const stateBy = async (method: string) =>
      (await post(rpcBody(method, { id }), { 'a2a-version': '' })).result.status.state;
    expect(await stateBy('GetTask')).toBe('TASK_STATE_WORKING');
    expect(await stateBy('tasks/get')).toBe('working');
  });

  it('gives the same task for the same message, charged once', async () => {
    const send = () => asker.ask({}, { messageId: 'once' });
    const [first, second] = await Promise.all([send(), send()]);
    expect([second.id, linkOf(second)]).toEqual([first.id, linkOf(first)]);
    expect(await asker.balance()).toEqual({ available: 9000, reserved: 1000 });
  });

  it('waits for the end in 1.0, and in 0.3 only if blocking is true', async () => {
    const old = (messageId: string, configuration?: object) => {
      const parts = [{ kind: 'data', data: { skill: 'ask', question: { ...BAKERY, n: 1 } } }];
      const message = { kind: 'message', messageId, role: 'user', parts };
      return post(rpcBody('message/send', { message, configuration }), { 'a2a-version': '0.3' });
    };
    expect((await old('a')).result).toMatchObject({ kind: 'task', status: { state: 'working' } });

    const blocking = old('b', { blocking: true });
    const waiting = asker.send(askMessage({ n: 1 }));
    const tasks = await eventually(async () => {
      const { tasks } = (await asker.rpc<ListTasksResponse>('ListTasks', {})).result;
      return tasks.length === 3 && tasks;
    });
    await Promise.all(tasks.map((task) => asker.published(task)));
    await Promise.all(tasks.map((task) => Person.answers(linkOf(task), { pick: '0' })));
    expect((await blocking).result.status.state).toBe('completed');
    expect((await waiting).task.status.state).toBe('TASK_STATE_COMPLETED');
  });

  it.each(BINDINGS.filter(({ name }) => !name.startsWith('gRPC')))(
    'streams each count and the results to the $name client',
    async (binding) => {
      const client = await binding.connect(`${address}/`, asker.key.key);
      const sent = client.stream(askMessage({ n: 2 }));
      const { task } = (await sent.next()).value as { task: Task };
      const subscribed = client.subscribe(task.id);
      await subscribed.next();
      await asker.published(task);
      for (const pick of ['0', '1']) await Person.answers(linkOf(task), { pick });

      for (const stream of [sent, subscribed]) {
        let seen = '';
        for await (const event of stream) seen += JSON.stringify(event);
        expect(seen).toMatch(/1 of 2 answered.*2 of 2 answered.*"results".*TASK_STATE_COMPLETED/);
      }
    },
  );

  it('gives one task and one results object to A2A, REST and MCP', async () => {
    const { client: mcp } = await connect(address, asker.key.key);
    const use = async (name: string, input: Record<string, unknown>) =>
      (await mcp.callTool({ name, arguments: input })).structuredContent as { task: Task };
    const question = { ...BAKERY, n: 1 };
    expect(await use('estimate', { question })).toMatchObject({
      message: { parts: [{}, { data: { credits: 20 } }] },
    });
    const { task } = await use('ask', { question, idempotencyKey: 'shared' });
    const again = await asker.api.call<Task>('POST /v1/questions', {
      question: { ...question, closesInMinutes: 10_080 },
      messageId: 'shared',
    });
    expect([again.status, again.body.id]).toEqual([201, task.id]);
    expect(await use('results', { questionId: task.id })).toMatchObject({
      error: { reason: 'STILL_OPEN' },
    });

    await asker.published(task);
    await Person.answers(linkOf(task), { pick: '0', comment: 'Warm' });
    await asker.reaches(task.id, 'COMPLETED');
    const done = (await asker.rpc('GetTask', { id: task.id })).result;
    expect((await asker.api.call(`GET /v1/questions/${task.id}`)).body).toEqual(done);
    expect((await use('get_task', { taskId: task.id })).task.artifacts).toEqual(done.artifacts);
    const results = resultsOf(done);
    expect((await asker.api.call(`GET /v1/questions/${task.id}/results`)).body).toEqual(results);
    expect(await use('results', { questionId: task.id })).toEqual(results);
    expect(await use('reasons', { questionId: task.id, page: 1 })).toEqual({
      reasons: [{ text: 'Warm', choice: 'Crumb & Co' }],
      reasonCount: 1,
    });
    expect(await use('templates', {})).toEqual(
      (await asker.api.call('GET /v1/questions/templates')).body,
    );
    await mcp.close();
  });

  it('has its routes and their schemas in Swagger', async () => {
    const { paths } = await read('/docs/management-json');
    expect(Object.keys(paths).filter((path) => path.startsWith('/v1/questions'))).toHaveLength(8);
    const { required, properties } =
      paths['/v1/questions'].post.requestBody.content['application/json'].schema;
    expect(required).toEqual(['question']);
    expect(properties.question.required).toEqual(['type', 'text']);
    const { content } = paths['/v1/questions/{id}/results'].get.responses[200];
    expect(content['application/json'].schema.properties).toHaveProperty('leader');
  });
});

describe('cancel and list', () => {
  it('refunds what was not answered, keeps the results so far, and cannot be repeated', async () => {
    const { id, metadata } = await asker.ask();
    await Person.answers(metadata!.answerUrl as string, { pick: '1' });
    const { result: task } = await asker.rpc('CancelTask', { id });
    expect(task).toMatchObject({
      status: { state: 'TASK_STATE_CANCELED' },
      metadata: { status: 'canceled', answered: 1, creditsSpent: 20, refundCredits: 980 },
      artifacts: [
        {
          name: 'results',
          parts: [
            { data: { answered: 1, leader: 'Steelworks', lead: { strength: 'too_few' } } },
            { text: expect.stringMatching(/^1 of 50 answered\. In front is “Steelworks”/) },
          ],
        },
      ],
    });
    expect(await asker.balance()).toEqual({ available: 9980, reserved: 0 });
    expect((await asker.rpc('CancelTask', { id })).error?.code).toBe(-32002);
  });

  it("lists the whole account's tasks, newest first, 20 to a page, with filters", async () => {
    const ids: string[] = [];
    for (let key = 0; key < 3; key++) {
      const colleague = await asker.withScopes('questions:write');
      for (let each = 0; each < 7; each++) {
        ids.unshift((await colleague.ask({ n: 1 }, { contextId: `team-${key}` })).id);
      }
    }
    const list = async (params: object) =>
      (await asker.rpc<ListTasksResponse>('ListTasks', params)).result;
    const first = await list({});
    expect([first.tasks.map(({ id }) => id), first.totalSize]).toEqual([ids.slice(0, 20), 21]);
    expect((await list({ pageToken: first.nextPageToken })).tasks).toMatchObject([{ id: ids[20] }]);
    expect((await list({ contextId: 'team-1' })).tasks).toHaveLength(7);

    // Timestamps are in milliseconds, and the cancel's must be later than every other.
    const newest = Date.parse(first.tasks[0]!.status.timestamp!);
    await eventually(() => Date.now() > newest, { interval: 1 });
    const { body: canceled } = await asker.api.call<Task>(`POST /v1/questions/${ids[9]}/cancel`);
    const status = 'TASK_STATE_CANCELED';
    expect((await list({ status })).tasks.map(({ artifacts }) => artifacts)).toEqual([undefined]);
    expect((await list({ status, includeArtifacts: true })).tasks[0]!.artifacts).toHaveLength(1);
    const later = await list({ statusTimestampAfter: canceled.status.timestamp });
    expect(later.tasks).toMatchObject([{ id: ids[9] }]);
  });
});

describe('push notifications', () => {
  const told = (path: string, count: number) =>
    eventually(() => receiver.at(path).length >= count && receiver.at(path));

  it('tell of each change of state, signed, and end with question.completed', async () => {
    const authentication = { scheme: 'Bearer', credentials: 'hook-secret' };
    const taskPushNotificationConfig = { url: receiver.url('/all'), token: 'tok', authentication };
    const task = await asker.ask({}, {}, { taskPushNotificationConfig });
    await Promise.all(
      Array.from({ length: 50 }, () => Person.answers(linkOf(task), { pick: '0' })),
    );

    const [live, completed] = await told('/all', 2);
    expect(live!.body.statusUpdate!.metadata).toMatchObject({ event: 'question.live' });
    expect(completed!.body).toMatchObject({
      statusUpdate: {
        taskId: task.id,
        contextId: task.id,
        status: {
          state: 'TASK_STATE_COMPLETED',
          message: { role: 'ROLE_AGENT', parts: [{ text: 'Complete. GetTask has the results.' }] },
        },
        metadata: {
          event: 'question.completed',
          questionId: task.id,
          status: 'completed',
          creditsSpent: 1000,
          refundCredits: 0,
        },
      },
    });
    const { headers, raw } = completed!;
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${raw}`;
    expect(headers).toMatchObject({
      authorization: 'Bearer hook-secret',
      'x-a2a-notification-token': 'tok',
      'webhook-signature': `v1,${createHmac('sha256', 'tok').update(signed).digest('base64')}`,
    });
    expect(verifyPush(raw, headers, 'tok')).toBe(true);
  });

  it('take five configs by A2A or REST, make up a token, send 0.3 the task, and retry', async () => {
    const { id: taskId } = await asker.ask();
    const create = (url: string) =>
      asker.rpc<{ token: string }>('CreateTaskPushNotificationConfig', { taskId, url });
    const { token } = (await create(receiver.url('/new'))).result;
    const pushNotificationConfig = { url: receiver.url('/old') };
    await post(rpcBody('tasks/pushNotificationConfig/set', { taskId, pushNotificationConfig }), {
      'a2a-version': '0.3',
    });
    for (const path of ['/3', '/4', '/flaky']) {
      const route = `POST /v1/a2a/tasks/${taskId}/push-configs`;
      expect((await asker.api.call(route, { url: receiver.url(path) })).status).toBe(201);
    }
    expect((await create(receiver.url('/6'))).error?.code).toBe(-32602);

    receiver.respond = (response, delivery) =>
      answer(delivery === receiver.at('/flaky')[0] ? 500 : 204)(response, delivery);
    await asker.rpc('CancelTask', { id: taskId });
    const [canceled] = await told('/new', 1);
    expect(canceled!.headers['x-a2a-notification-token']).toBe(token);
    expect(canceled!.body.statusUpdate!.metadata).toMatchObject({
      event: 'question.canceled',
      refundCredits: 1000,
    });
    const [old] = await told('/old', 1);
    expect(old!.body).toMatchObject({ kind: 'task', id: taskId, status: { state: 'canceled' } });
    const [failed, retried] = await told('/flaky', 2);
    expect(retried!.raw).toBe(failed!.raw);
  });
});

describe('errors', () => {
  it("hide another account's task on every route", async () => {
    const { id } = await asker.ask();
    const stranger = await Asker.on(server);
    expect((await stranger.rpc('GetTask', { id })).error?.code).toBe(-32001);
    expect((await stranger.rpc('GetTask', { id: randomUUID() })).error?.code).toBe(-32001);
    for (const route of ['GET ', 'GET /results', 'GET /reasons', 'POST /cancel', 'POST /link']) {
      const answered = await stranger.api.call(route.replace(' ', ` /v1/questions/${id}`));
      expect(answered.reason).toBe('TASK_NOT_FOUND');
    }
  });

  it('are -32004 for a finished task, and for a streaming method without a stream', async () => {
    const { id } = await asker.ask();
    const plain = await post(rpcBody('SubscribeToTask', { id }), { accept: 'application/json' });
    await asker.rpc('CancelTask', { id });
    const late = await post(rpcBody('SubscribeToTask', { id }));
    const { code } = await asker.send({ taskId: id });
    expect([plain.error.code, late.error.code, code]).toEqual([-32004, -32004, -32004]);
  });

  it('are -32005 for a file part, and -32009 for another version', async () => {
    const file = { raw: 'aGk=', mediaType: 'image/png' };
    for (const skill of ['ask', 'estimate']) {
      const parts = [{ data: { skill, question: BAKERY } }, file];
      expect((await asker.send({ parts })).code).toBe(-32005);
    }
    expect((await post(rpcBody('ListTasks', {}), { 'a2a-version': '2.0' })).error.code).toBe(
      -32009,
    );
  });

  it.each([
    ['n', { n: 0 }],
    ['n', { n: 10_001 }],
    ['text', { text: ' ' }],
    ['text', { text: 'a\0b' }],
    ['options', { options: [{ label: 'Alone' }] }],
    ['options', { options: [{ label: 'Twin' }, { label: ' Twin' }] }],
    ['options', { type: 'free_text' }],
    ['options.0.imageUrl', { options: [{ label: 'A', imageUrl: 'javascript:1' }, { label: 'B' }] }],
  ])('are -32602 with a violation of %s for %j', async (field, question) => {
    const { error } = await post(rpcBody('SendMessage', { message: askMessage(question) }));
    expect(error).toMatchObject({
      code: -32602,
      data: [
        { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'INVALID_PARAMS' },
        {
          '@type': 'type.googleapis.com/google.rpc.BadRequest',
          fieldViolations: [{ field: `input.question.${field}` }],
        },
      ],
    });
  });

  it('are -32000 with a reason for credits, a cap, content and a pause, and leave no task', async () => {
    const refusal = async (question: object) => {
      const { code, reason } = await asker.tryToAsk(question);
      return `${code} ${reason}`;
    };
    expect(await refusal({ n: 501 })).toBe('-32000 INSUFFICIENT_CREDITS');
    await asker.setCaps('account', { perTask: 999 });
    expect(await refusal({})).toBe('-32000 SPEND_CAP_EXCEEDED');
    expect(await refusal({ n: 1, text: 'What is your password?' })).toBe('-32000 CONTENT_REFUSED');
    const operator = asker.api.as(server.key);
    await operator.call(`PATCH /v1/accounts/${asker.accountId}`, { standing: 'paused' });
    expect(await refusal({ n: 1 })).toBe('-32000 ACCOUNT_PAUSED');
    expect((await asker.rpc<ListTasksResponse>('ListTasks', {})).result.totalSize).toBe(0);
  });
});

describe('limits', () => {
  it('refuse a body over 1 MB, and a batch', async () => {
    const message = askMessage({ text: 'x'.repeat(1024 * 1024) });
    expect((await post(rpcBody('SendMessage', { message }))).status).toBe(413);
    expect((await post([rpcBody('ListTasks', {})])).error.code).toBe(-32600);
  });

  it('allow 10 asks a minute, shared by A2A, REST and MCP', async () => {
    const { client: mcp } = await connect(address, asker.key.key);
    const question = { ...BAKERY, n: 1 };
    const viaMcp = () => mcp.callTool({ name: 'ask', arguments: { question } });
    const viaRest = () => asker.api.call('POST /v1/questions', { question });
    for (let asked = 0; asked < 8; asked++) await asker.ask(question);
    expect((await viaMcp()).isError).toBeFalsy();
    expect((await viaRest()).status).toBe(201);

    expect((await asker.tryToAsk(question)).reason).toBe('RATE_LIMITED');
    expect((await viaRest()).status).toBe(429);
    expect(await viaMcp()).toEqual(expect.objectContaining({ isError: true }));
    expect((await asker.estimate({ question })).ready).toBe(true);
    await mcp.close();
  });

  it('allow a credential 60 calls a minute, shared with MCP', async () => {
    // The bootstrap key has no limit of its own to hand down, so the policy's applies.
    const first = await Asker.on({ ...server, key: TEST_KEY });
    const colleague = await first.withScopes('questions:read');
    const list = () => post(rpcBody('ListTasks', {}), {}, colleague.key.key);
    const allowed = await Promise.all(Array.from({ length: 60 }, list));
    expect(new Set(allowed.map(({ status }) => status))).toEqual(new Set([200]));

    const refused = await list();
    expect([refused.status, refused.headers.has('retry-after')]).toEqual([429, true]);
    const viaMcp = await fetchWith(colleague.key.key)(`${address}/mcp`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(rpcBody('tools/call', { name: 'templates' })),
    });
    expect(viaMcp.status).toBe(429);
    expect((await post(rpcBody('ListTasks', {}), {}, first.key.key)).status).toBe(200);
  });
});
