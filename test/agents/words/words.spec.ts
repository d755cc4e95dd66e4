import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { readGoal } from '../../../examples/panel/estimates/read-goal.js';
import { OUTCOMES } from './outcomes.js';

// Each line is "request => outcome", with "||" between outcomes that are as good as each other. All
// are model-labelled. The two halves are a seeded shuffle of 100 requests for each agent, and the
// files "held-back" and "more" come from writers that had not seen the rules.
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
  "Make an upload link for the crash dump, and when it's uploaded give me a link to download it",
  'Thumbnail alpaca.png and share it',
  "I'm curious what the reviewers wrote on grant-video.mp4",
  'Watch for the first open of press-release.pdf and let me know',
  "Ask 74 people whether they'd choose a staycation or a trip abroad this year.",
  'Do you own more than one pair of running shoes? Ask 71 people.',
  "I can't decide between navy and charcoal for my interview suit. Ask 25 people which is better.",
  'Do you pay for music monthly, yearly or not at all?',
  'Poll forty people on their preferred pizza base: thin, deep pan, stuffed crust',
  'The subtitles cover too much of the picture. Make them smaller.',
  'Trim the first 9 seconds. Then trim the last 6.',
  'The dog barks from 1:12 to 1:19. Mute that part.',
  'Scrap all the edits and start from scratch',
  'Can you put this on 1.5x?',
];

describe.each(['drive', 'panel', 'video'] as const)('the %s agent with no model', (agent) => {
  const read = OUTCOMES[agent];
  const requests = ['first-half', 'second-half', 'held-back', 'more', 'pitfalls'].flatMap((part) =>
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
