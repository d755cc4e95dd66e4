import fc from 'fast-check';
import { clausesOf } from '../../../examples/shared/reading/clauses.js';
import { Phrase } from '../../../examples/shared/reading/phrase.js';
import { readRequest } from '../../../examples/shared/reading/read-request.js';
import { isRemark } from '../../../examples/shared/reading/remarks.js';
import { inWording, understand } from '../../../examples/shared/reading/understand.js';

describe('terms', () => {
  const word = fc.constantFrom('red', 'green', 'blue');
  // Each is the same expression as terms and as a pattern.
  const { ways } = fc.letrec<Record<'ways' | 'element', [string, string]>>((tie) => {
    const joined = (of: fc.Arbitrary<[string, string]>, inTerms: string, inPattern: string) =>
      fc
        .array(of, { minLength: 1, maxLength: 3 })
        .map((all): [string, string] => [
          all.map(([terms]) => terms).join(inTerms),
          all.map(([, pattern]) => pattern).join(inPattern),
        ]);
    const choice = fc
      .uniqueArray(word, { minLength: 1 })
      .map((all) => [all.join('|'), `(?:${all.join(' |')} )`]);
    const group = tie('ways').map(([terms, pattern]) => [`[${terms}]`, `(?:${pattern})`]);
    return {
      ways: joined(joined(tie('element'), ' ', ''), ', ', '|'),
      element: fc
        .tuple(fc.oneof({ maxDepth: 2 }, choice, group), fc.constantFrom('', '?'))
        .map(([[terms, pattern], count]): [string, string] => [terms + count, pattern + count]),
    };
  });

  it('fit the words that the same regular expression fits', () => {
    fc.assert(
      fc.property(
        ways,
        fc.array(word, { minLength: 1, maxLength: 4 }),
        ([terms, pattern], words) => {
          const text = `${words.join(' ')} `;
          expect(new Phrase(text).is(terms)).toBe(new RegExp(`^(?:${pattern})$`).test(text));
        },
      ),
      { seed: 16, numRuns: 2000 },
    );
  });

  it('fill slots in the first way that their readers take', () => {
    const readers = {
      what: (words: Phrase) => ({ what: words.verbatim() }),
      where: (words: Phrase) => words.is('#Capital') && { where: words.verbatim() },
    };
    const read = (text: string) =>
      inWording<object>(new Phrase(text), 'move {what}+ to {where}', readers);
    expect(read('Moved things to do to Later')).toEqual({ what: 'things to do', where: 'Later' });
    expect(read('Move things to do')).toBeUndefined();
  });
});

it.each([
  ['That part is confidential', true],
  ['I sneezed', true],
  ['It must be private', false],
  ['It is only for Bob', false],
  ['Cut out the part where the wifi dropped', false],
  ['No password', false],
])('takes %j for a remark: %s', (text, expected) => {
  expect(isRemark(new Phrase(text), false)).toBe(expected);
});

it.each([
  ['Call it Party 🎉', ['Call it Party 🎉']],
  ['Call it Disney Plus and list 50+', ['Call it Disney Plus', 'list 50+']],
  ['Never mind, share it. Never mind.', ['Never mind', 'share it', 'Never mind']],
  ['Share it! 🎉', ['Share it']],
  ['Book a 30-minute call - soon', ['Book a 30-minute call', 'soon']],
  ['Share it.\nMany thanks,\nRuth', ['Share it', 'Many thanks']],
])('cuts %j into clauses', (text, expected) => {
  expect(clausesOf(text, []).map(({ words }) => words.text)).toEqual(expected);
});

describe('a request', () => {
  const grammar = {
    things: [],
    verbs: 'paint|wash',
    topics: ['the door|wall'],
    read: (words: Phrase) =>
      understand(words, (clause) => {
        const verb = clause.lead('paint|wash')?.text.toLowerCase();
        const thing = clause.lead('the door|wall')?.text.toLowerCase();
        const colour = clause.take('#Comma? in red|blue')?.words.at(-1)!.key;
        return verb && thing ? { deed: [verb, thing, colour].filter(Boolean).join(' ') } : false;
      }),
    isLimit: (remark: Phrase) => remark.has('half'),
  };

  it.each([
    ['Hi, please paint the door, in red. Thanks!', ['paint the door red']],
    ['Wash the door and the wall', ['wash the door', 'wash the wall']],
    ['The wall is dirty, so wash it', ['remark', 'wash the wall']],
    ['Wash the wall since it is dirty', ['wash the wall', 'remark']],
    ['Wash the wall. The top half is clean.', ['wash the wall', 'The top half is clean']],
    ['Wash the wall and sing', ['wash the wall', 'sing']],
    [`${'Sing. '.repeat(11)}Wash the wall`, [...Array<string>(11).fill('Sing'), 'Wash the wall']],
    ['Wash the wall. Never mind.', ['wash the wall', 'Never mind']],
    ['Wash the wall. Actually paint the wall.', ['wash the wall', 'Actually paint the wall']],
  ])('is read in parts: %j', (text, expected) => {
    const parts = readRequest(text, grammar).map(({ meaning, isRemark, words }) =>
      isRemark ? 'remark' : (meaning?.deed ?? words.text),
    );
    expect(parts).toEqual(expected);
  });
});
