import type { OpenAPIObject } from '@nestjs/swagger';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { z } from 'zod';
import { type Caller, ManagementController, Route } from '../../src/index.js';
import { Api } from '../auth/api.js';
import { FASTEST, startServer, TEST_KEY, type TestServer } from '../support/index.js';

const refund = z.object({ amount: z.int().positive(), note: z.string().optional() });
const search = z.object({ limit: z.coerce.number().int().default(20).describe('How many.') });

@ManagementController('orders', 'Orders')
class OrdersController {
  @Route('POST :id/refunds', ['tasks:write'], 'Refund an order', {
    input: refund,
    status: 201,
    gives: refund,
  })
  refund(input: object, { accountId }: Caller) {
    return { input, accountId };
  }

  @Route('GET', [], 'List orders', { input: search, operationId: 'listOrders' })
  list(input: object) {
    return input;
  }

  @Route('PUT :id', [], 'Name an order', {
    input: toStandardJsonSchema(v.object({ id: v.pipe(v.string(), v.digits()), name: v.string() })),
  })
  rename(input: object) {
    return input;
  }
}

describe('a route from a schema', () => {
  let server: TestServer;
  let api: Api;
  beforeAll(async () => {
    server = await startServer({ database: FASTEST, controllers: [OrdersController] });
    api = new Api(server.url, TEST_KEY);
  });
  afterAll(() => server.close());

  it("gets the path's parameters with the body, and the caller", async () => {
    const { id } = (await api.call<{ id: string }>('GET /v1/account')).body;
    const { status, body } = await api.call('POST /v1/orders/7/refunds', { amount: 5, note: null });
    expect([status, body]).toEqual([201, { input: { id: '7', amount: 5 }, accountId: id }]);
  });

  it.each([
    ['?limit=3', 3],
    ['?limit=', 20],
    ['', 20],
  ])('reads the query %j', async (query, limit) => {
    expect((await api.call(`GET /v1/orders${query}`)).body).toEqual({ limit });
  });

  it.each([
    ['POST /v1/orders/7/refunds', { amount: -1 }, 'amount'],
    ['POST /v1/orders/7/refunds', undefined, 'amount'],
    ['POST /v1/orders/7/refunds', { amount: 1, amuont: 2 }, 'amuont'],
    ['POST /v1/orders/7/refunds', { amount: 1, id: '8' }, 'id'],
    ['POST /v1/orders/7/refunds', [1], 'body'],
    ['GET /v1/orders?limit=many', undefined, 'limit'],
    ['GET /v1/orders?limt=1', undefined, 'limt'],
    ['PUT /v1/orders/seven', { name: 'Big' }, 'id'],
  ])('refuses %s with %j, and names the field', async (route, body, field) => {
    expect(await api.call(route, body)).toMatchObject({ status: 400, violations: [{ field }] });
  });

  it('needs a caller with its scopes', async () => {
    const { key } = await api.createKey({ scopes: ['tasks:read'] });
    const statusAs = async (key?: string) =>
      (await api.as(key).call('POST /v1/orders/7/refunds', { amount: 5 })).status;
    expect([await statusAs(), await statusAs(key)]).toEqual([401, 403]);
  });

  it('is described in Swagger', async () => {
    const { paths } = (await api.call<OpenAPIObject>('GET /docs/management-json')).body;
    const asJson = (schema: object) => ({ content: { 'application/json': { schema } } });
    const schema = { required: ['amount'], properties: { amount: { type: 'integer' } } };
    expect(paths['/v1/orders/{id}/refunds']!.post).toMatchObject({
      summary: 'Refund an order',
      description: 'Needs `tasks:write`.',
      parameters: [{ name: 'id', in: 'path', required: true }],
      requestBody: asJson(schema),
      responses: { 201: asJson(schema) },
    });
    expect(paths['/v1/orders']!.get).toMatchObject({
      operationId: 'listOrders',
      parameters: [{ name: 'limit', in: 'query', required: false, description: 'How many.' }],
    });
  });

  it('stops the boot if its input is no object', () => {
    expect(() => Route('POST', [], 'Count', { input: z.number() })).toThrow(/must be an object/);
  });
});
