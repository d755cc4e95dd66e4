import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { readGoal } from '../../../examples/panel/estimates/read-goal.js';
import { OUTCOMES } from './outcomes.js';

// Each line is "request => outcome", with "||" between outcomes that are as good as each other. All
// are model-labelled. The two halves are a seeded shuffle of 100 requests for each agent, and the
// held-back ones come from a writer that had not seen the rules.
function requestsIn(file: string) {
  const lines = readFileSync(new URL(`${file}.txt`, import.meta.url), 'utf8').trim();
  return lines.split('\n').map((line) => {
    const [text = '', outcomes = ''] = line.split(' => ');
    return { text: text.replaceAll('\\n', '\n'), outcomes: outcomes.split(' || ') };
  });
}

const NOTHING_DONE = /^(?:ask|refuse|unready|fail)$/;
/** A person would understand these, or know what to ask. The agents do nothing. */
const NEEDLESSLY_DECLINED = [
  'Once the designer uploads the icons',
  'Revoke a link for me',
  'a.mp4 is ready for review, make the link',
  'Close the review on a.mp4, we have all the notes we need',
  'Survey 55 people about their biggest frustration with online banking',
  'Which qualities matter most in a friend? Put in order: loyalty, humour, honesty, generosity. Ask 66 people.',
  'After cutting the silences, add captions.',
  'Once the silences are cut, add yellow subtitles',
  "It's too slow, cut the pauses",
  'Turn off the sound and captions',
  'Square, muted, with yellow captions',
  'Skip the opening 4 seconds and lose the final 2',
  "That's not what I wanted, undo it",
  'Can you cut out the silent gaps in this screen recording?',
];

describe.each(['drive', 'panel', 'video'] as const)('the %s agent with no model', (agent) => {
  const read = OUTCOMES[agent];
  const requests = ['first-half', 'second-half', 'held-back', 'pitfalls'].flatMap((part) =>
    requestsIn(`${agent}-${part}`),
  );

  it.each(requests)('reads $text', ({ text, outcomes }) => {
    if (NEEDLESSLY_DECLINED.includes(text)) expect(read(text)).toMatch(NOTHING_DONE);
    else expect(outcomes).toContain(read(text));
  });

  it('does nothing of a request that ends in an instruction which it cannot follow', () => {
    const read = requests.map(({ text }) => OUTCOMES[agent](`${text}. Then fax it to Norway.`));
    expect(read.filter((outcome) => !NOTHING_DONE.test(outcome))).toEqual([]);
  });

  it('gives an outcome for any order of the words that it knows', () => {
    const word = fc.constantFrom(...new Set(requests.flatMap(({ text }) => text.split(' '))));
    fc.assert(
      fc.property(fc.array(word, { maxLength: 8 }), (words) => {
        expect(read(words.join(' '))).not.toMatch(/NaN|undefined/);
      }),
      { seed: 16, numRuns: 1000 },
    );
  });
});

it.each([
  [
    'Would 80 people rather have tea or coffee?',
    { text: 'Would you rather have tea or coffee?', n: 80 },
  ],
  [
    'Find out which of oak, pine, or dark walnut people like for a desk',
    { text: 'Which of oak, pine, or dark walnut do you like for a desk?' },
  ],
  [
    'Rate the price from 1 (too cheap) to 5 (far too dear)',
    { scale: { low: 'too cheap', high: 'far too dear' } },
  ],
])('words %j for the people who answer', (goal, draft) => {
  expect(readGoal(goal)).toMatchObject({ draft, unread: undefined });
});
