import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { textOf } from 'errand-a2a';
import { Api } from '../auth/api.js';
import { sendText } from '../server/send-text.js';
import { launchBrowser } from '../support/browser.js';
import { describeWith, FASTEST, PROJECT_ROOT } from '../support/index.js';
import { buildHost, pack, type Host } from './installations.js';
import { serve, type Served } from './serve.js';

jest.setTimeout(600_000);

const BANNER = /only this once: (?<key>\S+)[^]*The shop is at (?<url>\S+)\.\n/;

const { peerDependencies } = JSON.parse(await readFile(join(PROJECT_ROOT, 'package.json'), 'utf8'));

const OWN_PEERS = [
  ...['common', 'core', 'platform-express', 'schedule', 'swagger', 'testing', 'throttler'].map(
    (name) => `@nestjs/${name}`,
  ),
  ...['typeorm', 'zod', 'class-validator', 'passport'],
];

const peers = (pick: (range: string) => string) =>
  Object.fromEntries(OWN_PEERS.map((name) => [name, pick(peerDependencies[name])]));

const oldest = (range: string) => /[\d.]+/.exec(range)![0];
const newest = (range: string) => range.split(' || ').at(-1)!;

const ALWAYS = { '@types/node': '20', 'class-transformer': '0.5' };

const HOSTS: Record<string, Host> = {
  'the oldest peers that it allows, as CommonJS': {
    type: 'commonjs',
    dependencies: { ...peers(oldest), ...ALWAYS, typescript: '5.9' },
    skipLibCheck: true,
  },
  'Nest 11, with neither Swagger nor the testing package': {
    type: 'commonjs',
    dependencies: {
      ...Object.fromEntries(OWN_PEERS.slice(0, 3).map((name) => [name, '11'])),
      ...ALWAYS,
      typescript: '5.9',
    },
    skipLibCheck: true,
  },
  'the newest, as strictly typed ES modules': {
    type: 'module',
    dependencies: { ...peers(newest), ...ALWAYS, typescript: '6.0' },
    skipLibCheck: false,
  },
};

describe.each(Object.entries(HOSTS))('the tarball in an application on %s', (_name, host) => {
  let folder: string;
  let server: Served;
  let errand: Api;
  let shop: Api;

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'errand-host-'));
    await buildHost(folder, host, await pack(folder));
    server = await serve(folder, ['dist/main.js'], BANNER, FASTEST);
    errand = new Api(`${server.url}/agent`, server.key);
    shop = new Api(server.url);
  });
  afterAll(async () => {
    await server?.stop();
    await rm(folder, { recursive: true, force: true });
  });

  const large = 'x'.repeat(300_000);

  it("completes a task that writes to a feature's table", async () => {
    const { status } = await sendText({ url: errand.url, key: server.key }, large, { item: 'tea' });
    expect(status.state).toBe('TASK_STATE_COMPLETED');
    expect(textOf(status.message!.parts)).toBe('7 of tea');
    expect((await shop.call('GET /api/orders')).body).toEqual({ data: ['tea'] });
  });

  it("leaves the application's parser and interceptor to the application", async () => {
    expect((await shop.call('POST /api/orders', { item: 'tea' })).body).toEqual({
      data: { item: 'tea' },
    });
    expect((await shop.call('POST /api/orders', { item: large })).status).toBe(413);
    expect((await errand.call('POST /v1/keys', { name: 'Till' })).body).toMatchObject({
      name: 'Till',
    });
    expect((await errand.as(undefined).call('GET /v1/keys')).reason).toBe('UNAUTHENTICATED');
  });

  it('keeps the Swagger documents apart', async () => {
    const pathsOf = async (api: Api, document: string) =>
      Object.keys((await api.call<{ paths: object }>(`GET /${document}-json`)).body.paths);
    if (host.dependencies['@nestjs/swagger']) {
      expect(await pathsOf(shop, 'docs')).toEqual(['/api/orders']);
    }
    expect(await pathsOf(errand, 'docs')).toContain('/a2a/rest/message:send');
    expect(await pathsOf(errand, 'docs/management')).toContain('/v1/keys');
  });

  describeWith('chromium')('in a browser', () => {
    it('shows the task in the console, and shows Swagger', async () => {
      const browser = await launchBrowser();
      try {
        const page = await browser.newPage();
        await page.goto(/for its console: (\S+)/.exec(server.output())![1]!);
        await page.locator('[name=email]').fill('ada@example.com');
        for (const field of await page.locator('[type=password]').all()) {
          await field.fill('a long enough password');
        }
        await page.keyboard.press('Enter');
        await page.getByRole('link', { name: 'Tasks', exact: true }).click();
        await page.locator('main a[href*="/tasks/"]').first().click();
        await page.getByText('7 of tea').first().waitFor();

        await page.goto(`${errand.url}/docs`);
        await page.getByText('message:send').first().waitFor();
      } finally {
        await browser.close();
      }
    });
  });
});
