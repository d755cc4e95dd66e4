import * as a2a from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import fc from 'fast-check';
import { METHODS } from '../../src/a2a/json-rpc/envelope.js';
import { type Answer, rpcBody } from '../support/client.js';
import { DATABASES } from '../support/index.js';
import { useAgent } from './agent.js';
import { anyJson, anyMessage, damaged, damagedBytes, SEED } from './arbitraries.js';
import { RawGrpc } from './clients/grpc-client.js';
import { message } from './messages.js';

const LEAK = /node_modules|\.[jt]s:\d+|SELECT |INSERT |TypeError|Cannot read/;

function expectNoFault({ status, text }: Answer): void {
  expect(status).toBeLessThan(500);
  expect(text).not.toContain('INTERNAL_ERROR');
  expect(text).not.toMatch(LEAK);
}

describe.each(DATABASES)('on %s', (database) => {
  const agent = useAgent({ grpcPort: 0 }, database);
  let taskId: string;
  let sent = 0;

  /** All that differs between the databases is their driver, so the second gets a few other runs. */
  const runs = (numRuns: number) =>
    database === DATABASES.at(-1)
      ? { seed: SEED, numRuns }
      : { seed: SEED + 1, numRuns: numRuns / 10 };

  beforeAll(async () => {
    taskId = (await agent().send(message())).id;
  });

  /** Parameters that every method of both versions finds something in. */
  function everyMember(parts: object[]): object {
    // Plain http is refused when a config is made, so no damaged copy of this is ever called.
    const webhook = {
      id: 'hook',
      url: 'http://127.0.0.1/hook',
      token: 'token',
      authentication: { scheme: 'Bearer', schemes: ['Bearer'], credentials: 'secret' },
    };
    return {
      ...webhook,
      id: taskId,
      taskId,
      pushNotificationConfig: webhook,
      pushNotificationConfigId: 'hook',
      historyLength: 1,
      pageSize: 2,
      pageToken: '',
      status: 3,
      statusTimestampAfter: '2020-01-01T00:00:00Z',
      message: {
        messageId: 'ID',
        role: 'ROLE_USER',
        parts,
        contextId: 'context',
        taskId: '',
        referenceTaskIds: [taskId],
        metadata: { skill: 'echo' },
      },
      configuration: { blocking: true, historyLength: 1, acceptedOutputModes: ['text/plain'] },
    };
  }

  const V1_PARTS = [{ text: 'a', metadata: {} }, { raw: 'aGk=', mediaType: 'a/b' }, { data: {} }];
  const V03_PARTS = [
    { kind: 'text', text: 'a' },
    { file: { bytes: 'aGk=' } },
    { data: { data: {} } },
  ];
  const post = (path: string, body: unknown) =>
    agent().http(path, { body: JSON.stringify(body).replace('"ID"', `"message-${sent++}"`) });

  it('every generated message is echoed as it was sent', async () => {
    await fc.assert(
      fc.asyncProperty(anyMessage, async (generated) => {
        const task = await agent().send({ ...generated, messageId: `generated-${sent++}` });
        const stored = (await agent().rpc('GetTask', { id: task.id })).body.result;
        expect(JSON.stringify(stored.artifacts[0].parts)).toBe(
          JSON.stringify(task.history?.[0]?.parts),
        );
        expect(stored.artifacts[0].parts).toEqual(generated.parts);
        expect(stored.history[0].metadata).toEqual(generated.metadata);
      }),
      runs(120),
    );
  });

  it.each([...METHODS])(
    'a damaged %s is never a fault of the server',
    async (name, { dialect }) => {
      const params = everyMember(dialect.version === '1.0' ? V1_PARTS : V03_PARTS);
      await fc.assert(
        fc.asyncProperty(damaged(rpcBody(String(name), params)), async (body) => {
          expectNoFault(await post('/a2a', body));
        }),
        runs(120),
      );
    },
  );

  it.each([
    ['/a2a/rest', V1_PARTS],
    ['/a2a/rest/v1', V03_PARTS],
  ])('a damaged body under %s is never a fault of the server', async (base, parts) => {
    const routes = fc.constantFrom('message:send', `tasks/${taskId}/pushNotificationConfigs`);
    await fc.assert(
      fc.asyncProperty(
        routes,
        fc.oneof(damaged(everyMember(parts)), anyJson),
        async (route, body) => {
          expectNoFault(await post(`${base}/${route}`, body));
        },
      ),
      runs(300),
    );
  });

  it.each([
    ['sendMessage', a2a.SendMessageRequest],
    ['sendStreamingMessage', a2a.SendMessageRequest],
    ['getTask', a2a.GetTaskRequest],
    ['listTasks', a2a.ListTasksRequest],
    ['cancelTask', a2a.CancelTaskRequest],
    ['subscribeToTask', a2a.SubscribeToTaskRequest],
    ['createTaskPushNotificationConfig', a2a.TaskPushNotificationConfig],
    ['getTaskPushNotificationConfig', a2a.GetTaskPushNotificationConfigRequest],
    ['listTaskPushNotificationConfigs', a2a.ListTaskPushNotificationConfigsRequest],
    ['deleteTaskPushNotificationConfig', a2a.DeleteTaskPushNotificationConfigRequest],
    ['getExtendedAgentCard', a2a.GetExtendedAgentCardRequest],
  ] as const)('a damaged gRPC %s is never a fault of the server', async (method, codec) => {
    const grpc = await RawGrpc.connect(agent());
    const whole = (): Buffer => {
      const json = JSON.stringify(everyMember(V1_PARTS)).replace('"ID"', `"message-${sent++}"`);
      // A damaged address must stay one that is refused without being looked up.
      const request = codec.fromJSON({ ...JSON.parse(json), url: 'hook', tenant: 'any' });
      return A2AService[method].requestSerialize(request as never);
    };
    await fc.assert(
      fc.asyncProperty(damagedBytes, async (damage) => {
        const { code, reason, message } = await grpc.call(method, damage(whole()));
        expect(['OK', 'INVALID_ARGUMENT', 'NOT_FOUND', 'FAILED_PRECONDITION']).toContain(code);
        expect(reason === undefined).toBe(code === 'OK');
        expect(message).not.toMatch(LEAK);
      }),
      runs(60),
    );
    grpc.close();
  });

  it('a damaged path or query is never a fault of the server', async () => {
    const piece = fc.oneof(
      fc.constantFrom('%00', '%', '%ff', '%ED%A0%80', '%2F', '1e999', '-0', taskId),
      fc.string({ unit: 'grapheme', maxLength: 6 }).map(encodeURIComponent),
    );
    const name = fc.constantFrom('contextId', 'status', 'pageToken', 'historyLength', 'id', 'a[b]');
    const route = fc.constantFrom(
      'tasks',
      'tasks/*',
      'v1/tasks/*:subscribe',
      '*/tasks',
      'tasks/*/pushNotificationConfigs/*',
    );
    await fc.assert(
      fc.asyncProperty(route, piece, name, piece, async (pattern, segment, key, value) => {
        const path = pattern.replaceAll('*', () => segment);
        expectNoFault(await agent().http(`/a2a/rest/${path}?${key}=${value}`));
      }),
      runs(300),
    );
  });
});
