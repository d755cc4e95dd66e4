import fc from 'fast-check';
import { clausesOf } from '../../../examples/shared/reading/clauses.js';
import { Phrase } from '../../../examples/shared/reading/phrase.js';
import { inWording, isRemark } from '../../../examples/shared/reading/understand.js';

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
    const read = (text: string) => inWording(new Phrase(text), 'move {what}+ to {where}', readers);
    expect(read('Moved things to do to Later')).toEqual({ what: 'things to do', where: 'Later' });
    expect(read('Move things to do')).toBeUndefined();
  });
});

it.each([
  ['That part is confidential', true],
  ['I sneezed', true],
  ['It must be private', false],
  ['It is only for Bob', false],
  ['The job is done: revoke the link', false],
  ['No password', false],
])('takes %j for a remark: %s', (text, expected) => {
  expect(isRemark(new Phrase(text))).toBe(expected);
});

it.each([
  ['Call it Party 🎉', ['Call it Party 🎉']],
  ['Call it Disney Plus and list 50+', ['Call it Disney Plus', 'list 50+']],
  ['Never mind, share it. Never mind.', ['share it', 'Never mind']],
  ['Share it! 🎉', ['Share it']],
  ['Book a 30-minute call - soon', ['Book a 30-minute call', 'soon']],
  ['Share it.\nMany thanks,\nRuth', ['Share it', 'Many thanks']],
])('cuts %j into clauses', (text, expected) => {
  expect(clausesOf(text, [], () => true).map(({ words }) => words.text)).toEqual(expected);
});
