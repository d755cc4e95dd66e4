import type { ListTasksResponse } from 'errand-a2a';
import { readGoal } from '../../../examples/panel/estimates/read-goal.js';
import { TEMPLATE_IDS } from '../../../examples/panel/estimates/templates.js';
import { requireAllowedContent } from '../../../examples/panel/questions/content-rules.js';
import type { TestServer } from '../../support/index.js';
import { startMockModel } from '../mock-model.js';
import { Asker, BAKERY, startPanel, statusOf } from './asker.js';
import { EVERYDAY, NO_DRAFT } from './wordings.js';

const NO_NAMES = 'Which of these two names sounds like a bakery';

describe('the rules for goals', () => {
  // prettier-ignore
  it.each([
    [NO_NAMES, `single_choice | ${NO_NAMES}?`],
    ['Which name sounds like a bakery: Crumb & Co or Steelworks?', 'single_choice | Which name sounds like a bakery? | Crumb & Co | Steelworks'],
    ['Which is better? Salt and Pepper, Loaf, or Dr. Dough', 'single_choice | Which is better? | Salt and Pepper | Loaf | Dr. Dough'],
    ['which is better, tea or coffee?', 'single_choice | Which is better? | tea | coffee'],
    ['Which is catchier: “Got bread?” or "Rise: daily"?', 'single_choice | Which is catchier? | Got bread? | Rise: daily'],
    ['Is "Loaf" or "Crumb" the better name?', 'single_choice | Is "Loaf" or "Crumb" the better name? | Loaf | Crumb'],
    ['Pick a name:\r\n- Loaf, Ltd\r\n- Crumb', 'single_choice | Pick a name. | Loaf, Ltd | Crumb'],
    ['What price is fair? $1,000 vs $2,000', 'single_choice | What price is fair? | $1,000 | $2,000'],
    ['What do you prefer - tea, cocoa or coffee?', 'single_choice | What do you prefer? | tea | cocoa | coffee'],
    ['Choose between tea and coffee', 'single_choice | Choose between tea and coffee. | tea | coffee'],
    ['Which name shows they bake: Loaf or Crumb?', 'single_choice | Which name shows they bake? | Loaf | Crumb'],
    ['Ask 9 people: what do they sell, by the look of it?', 'free_text | What do they sell, by the look of it? | 9'],
    ['Hi! I want to ask twenty people which is better: tea or coffee? Thanks!', 'single_choice | Which is better? | tea | coffee | 20'],
    ['How much would it cost to ask 100 people which is better: tea or coffee?', 'single_choice | Which is better? | tea | coffee | 100'],
    ['Which is better: tea or coffee (100 people)', 'single_choice | Which is better? | tea | coffee | 100'],
    ['Which is better: tea or coffee and ask 100 people', 'single_choice | Which is better? | tea | coffee | 100'],
    ['Which is better: tea or coffee, please', 'single_choice | Which is better? | tea | coffee'],
    ['Which is better? The options are tea and coffee', 'single_choice | Which is better? | tea | coffee'],
    ['Which sign-off is best: Regards, Thanks', 'single_choice | Which sign-off is best? | Regards | Thanks'],
    ['Do you like U.S. rye? (yes/no)', 'single_choice | Do you like U.S. rye? | Yes | No'],
    ['Do you prefer tea or coffee in the morning?', 'single_choice | Do you prefer tea or coffee in the morning? | tea | coffee'],
    ['Ask 30 people what their favourite bread is', 'free_text | What is your favourite bread? | 30'],
    ['Tea or coffee?', 'single_choice | Tea or coffee? | Tea | coffee'],
    ['Ask 1,000 people whether they prefer tea or coffee', 'single_choice | Do you prefer tea or coffee? | tea | coffee | 1000'],
    ['Can you ask 20 people if they would change their bakery?', 'single_choice | Would you change your bakery? | Yes | No | 20'],
    ['Would you pay $5 for a loaf? Ask 30 people.', 'single_choice | Would you pay $5 for a loaf? | Yes | No | 30'],
    ['Is the logo blue or green?', 'single_choice | Is the logo blue or green? | blue | green'],
    ['Should we paint the door dark blue or red?', 'single_choice | Should we paint the door dark blue or red?'],
    ["Ask people which of these they've done: ski, surf", 'single_choice | Which of these have you done? | ski | surf'],
    ["Ask people if they're not happy", 'single_choice | Are you not happy? | Yes | No'],
    ['Ask people what annoys them about flying', 'free_text | What annoys you about flying?'],
    ['Have people rank lakes and woods by how calm they are', 'ranking | Rank lakes and woods by how calm they are. | lakes | woods'],
    ['Should people be fined for littering?', 'single_choice | Should people be fined for littering? | Yes | No'],
    ['Coffee: hot or iced?', 'single_choice | Coffee. Hot or iced? | hot | iced'],
    ['Likert scale: My workload is manageable.', 'scale | How much do you agree: My workload is manageable?'],
    ['Which do you drink? Select all that apply: tea, coffee and cocoa', 'multiple_choice | Which do you drink? | tea | coffee | cocoa'],
    ['Ask 100 people to rank these by taste: rye, spelt, wheat', 'ranking | Rank these by taste. | rye | spelt | wheat | 100'],
    ['Ask 100 people how likely they are to come back', 'scale | How likely are you to come back? | 100'],
    ['Rate our bread from 1 to 5 (n=25)', 'scale | Rate our bread from 1 to 5. | 25'],
    ['On a scale of 1-5, how fresh is it?', 'scale | On a scale of 1-5, how fresh is it?'],
    ['What would you change about our menu?', 'free_text | What would you change about our menu?'],
    ...EVERYDAY,
  ])('read %j', (goal, expected) => {
    const read = readGoal(goal);
    const { type, text, options = [], n } = read.unread ? {} : read.draft!;
    expect([type, text, ...options.map(({ label }) => label), n].filter(Boolean).join(' | ')).toBe(expected);
  });

  it.each([
    ['Bake me a cake', 'Bake me a cake'],
    ['Which is best: A or B. Email me the results', 'Email me the results'],
    ['Ask 30 people if they like rye and email me the results', 'email me the results'],
    ['Which is better: tea or coffee, and why?', 'why'],
    ['Ask 10 people which is better: tea or coffee. Ask 20 people.', 'Ask 20 people'],
    ['Ask 50 women in Ohio which name is best: A or B', 'Ohio'],
    ['Ask 50 people in Ohio: tea or coffee?', 'Ohio'],
    ['Ask people in Ohio whether tea or coffee is best?', 'Ohio'],
    ['Do you like rye? Then email me the results', 'email me the results'],
    ['Which is best: Loaf or Steelworks. Email me the results', 'Email me the results'],
    ['Do you like rye? Do you like tea, or coffee?', 'Do you like tea'],
    ['Which is better? a) tea b) coffee. Email me the results', 'Email me the results'],
    ['Rate our bread on a scale of 1 to 10', '1 to 10'],
  ])('drop no part of %j', (goal, part) => {
    expect(readGoal(goal).unread).toContain(part);
  });

  it.each(NO_DRAFT)('draft nothing from %j', (goal) => {
    expect(readGoal(goal).unread).toBeDefined();
  });
});

describe('the content rules', () => {
  it.each([
    'Please enter your credit card number below',
    "What's your  email address?",
    'Tell us your full name and your town',
    'Want the prize? Call us on 020 7946 0958',
  ])('refuse %j, in an option too', (text) => {
    expect(() => requireAllowedContent({ text })).toThrow(/may not/);
    expect(() => requireAllowedContent({ options: [{ label: text }] })).toThrow(/may not/);
  });

  it.each(['How often do you change your password?', 'What is your email provider?'])(
    'allow %j',
    (text) => expect(() => requireAllowedContent({ text })).not.toThrow(),
  );
});

describe('estimate', () => {
  let server: TestServer;
  let asker: Asker;

  beforeAll(async () => {
    server = await startPanel({ creditPrices: { USD: '0.01', EUR: '0.009' } });
  });
  beforeEach(async () => void (asker = await Asker.on(server)));
  afterAll(() => server.close());

  it('is the default, spends nothing, and gives a question that ask takes as it is', async () => {
    const estimate = await asker.estimate('Which name sounds like a bakery: Loaf or Steelworks?');
    expect(estimate).toMatchObject({ ready: true, fixes: [], problems: [], credits: 1000 });
    expect(estimate.said).toContain('Asking 50 people costs up to 1000 credits (10.00 USD).');
    expect(await asker.balance()).toEqual({ available: 10_000, reserved: 0 });
    expect((await asker.rpc<ListTasksResponse>('ListTasks', {})).result.totalSize).toBe(0);
    expect(statusOf(await asker.ask(estimate.question))).toBe('0 of 50 answered');
  });

  it('says that the options are missing from a goal that names none', async () => {
    const estimate = await asker.estimate(NO_NAMES);
    expect(estimate.question).toEqual({ type: 'single_choice', text: `${NO_NAMES}?`, n: 50 });
    expect(estimate).toMatchObject({ ready: false, credits: 1000 });
    expect(estimate.said).toContain('Options are missing');
  });

  it('gives an unready draft for a goal that it understands in part', async () => {
    const estimate = await asker.estimate(
      'Would 80 people rather have tea or coffee? Only ask men.',
    );
    expect(estimate).toMatchObject({
      ready: false,
      question: { text: 'Would you rather have tea or coffee?', n: 80 },
      problems: [expect.stringContaining('"Only ask men"')],
    });
  });

  it('says what it did not understand, and can do each thing that it lists', async () => {
    const { said, question, credits } = await asker.estimate('Bake me a cake');
    expect([question, credits]).toEqual([undefined, undefined]);
    expect(said).toContain('I did not understand "Bake me a cake"');
    const examples = [...said.matchAll(/^- draft .*?"(.+)"$/gm)].map(([, goal]) => goal!);
    const drafted = await Promise.all(examples.map((goal) => asker.estimate(goal)));
    expect(new Set(drafted.map(({ ready, question }) => ready && question?.type)).size).toBe(5);
    expect(drafted.every(({ ready }) => ready)).toBe(true);
  });

  it('lists each fix that it made to a question', async () => {
    const question = { text: ' Best? ', options: ['A', { label: 'B' }, 'A ', ''], n: 20_000 };
    const { body } = await asker.api.call('POST /v1/questions/estimate', { question });
    expect(body).toMatchObject({
      ready: true,
      question: { type: 'single_choice', text: 'Best?', options: [{ label: 'A' }, { label: 'B' }] },
      fixes: [/type/, /repeated/, /Lowered n/].map((fix) => expect.stringMatching(fix)),
      credits: 200_000,
    });
  });

  it("shows the price in the account's currency, and only with account:read", async () => {
    await asker.api
      .as(server.key)
      .call(`PATCH /v1/accounts/${asker.accountId}`, { currency: 'EUR' });
    const priced = await asker.estimate({ question: BAKERY });
    expect(priced.price).toEqual({ amount: '9.00', currency: 'EUR' });

    const reader = await asker.withScopes('questions:read');
    const { price, credits, said } = await reader.estimate({ question: BAKERY });
    expect([price, credits, said.includes('EUR')]).toEqual([undefined, 1000, false]);
  });

  it('fills in from a template, with templates:read', async () => {
    for (const template of TEMPLATE_IDS) {
      const estimate = await asker.estimate({ template, question: { options: ['A', 'B'] } });
      expect(estimate.ready).toBe(true);
    }
    const reader = await asker.withScopes('questions:read');
    await expect(reader.estimate({ template: 'usage' })).rejects.toMatchObject({
      metadata: { scope: 'templates:read' },
    });
  });

  it.each([
    ['What is your home address?', -32000],
    ['', -32602],
    ['Why? '.repeat(401), -32602],
    [{ question: { ...BAKERY, heads: 5 } }, -32602],
  ])('refuses what it cannot price (%#)', async (request, code) => {
    await expect(asker.estimate(request)).rejects.toMatchObject({ code });
  });
});

describe('estimate with a model', () => {
  let model: Awaited<ReturnType<typeof startMockModel>>;
  let server: TestServer;
  let asker: Asker;

  const draft = (...options: string[]) => [
    { tool: 'draft_question', input: { type: 'single_choice', text: 'Welcher Name?', options } },
  ];

  beforeAll(async () => {
    model = await startMockModel();
    server = await startPanel();
    asker = await Asker.on(server);
  });
  afterAll(async () => {
    model.close();
    await server.close();
  });

  it('prices what the model drafts', async () => {
    model.script.push(draft('Krume', 'Stahlwerk'), 'Entworfen.');
    expect(await asker.estimate('Klingt Krume oder Stahlwerk besser?')).toMatchObject({
      ready: true,
      question: { text: 'Welcher Name?', options: [{ label: 'Krume' }, { label: 'Stahlwerk' }] },
      credits: 1000,
    });
    expect(JSON.stringify(model.requests[0])).toMatch(/Klingt Krume.*draft_question/);
  });

  it('takes no option that the model made up', async () => {
    model.script.push(draft('Loaf', 'Crumb'), draft(), 'Which names?');
    const { ready, question, said } = await asker.estimate(NO_NAMES);
    expect([ready, question?.options]).toEqual([false, undefined]);
    expect(said).toContain('Options are missing');
    expect(JSON.stringify(model.requests.at(-1))).toContain('The user did not write');
  });

  it('says when the model fails, and checks a question without it', async () => {
    await expect(asker.estimate(NO_NAMES)).rejects.toMatchObject({ reason: 'MODEL_UNAVAILABLE' });
    expect((await asker.estimate({ question: BAKERY })).ready).toBe(true);
  });
});
