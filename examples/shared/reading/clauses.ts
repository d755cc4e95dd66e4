import { Phrase } from './phrase.js';
import { lengthAt, type Terms } from './terms.js';
import { textOf, wordsIn, type Word } from './words.js';

/** Words that stand for one thing, such as a time: its tag, its terms, and its value if it has one. */
export type Thing = [tag: string, terms: Terms, value: (words: Phrase) => unknown];

/** One request, condition or sentence, and the marks and words that join it to the one before. */
export interface Clause {
  readonly words: Phrase;
  readonly joint: Phrase;
  /** Whether a sentence or a line ends before it. */
  readonly isApart: boolean;
  /** Whether a question mark follows it. */
  readonly isAsked?: boolean;
}

/** A name after the closing thanks. */
const SIGNED = /(?<=[.!?\n]\s?(?:Many thanks|Thanks|Cheers|Kind regards)),\s\p{Lu}\p{Ll}+\s?$/u;
const STOP = /^[.!?;\n]$/;
/** "So much" is longer than one word, and so no joint. */
const JOINT = '#Comma|#Then|:|(|-|&|+|and|plus|but|so|because, so much|far|on';

const TENS = 'twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety';
const COMMON: Thing[] = [
  [
    'Then',
    'then, and finally|lastly, after that, next|afterwards|finally|lastly #Comma',
    () => true,
  ],
  ['Number', 'a? dozen, #Number dozen', (words) => (words.value('#Number') ?? 1) * 12],
  ['Number', `${TENS} one|two|three|four|five|six|seven|eight|nine`, spelt],
  ['Number', '#Number|a hundred|thousand [and? #Number]?', spelt],
  ['Number', '#Number and a half', (words) => words.value('#Number')! + 0.5],
];

function spelt({ words }: Phrase): number {
  const values = words.flatMap(({ value }) => (value as number | undefined) ?? []);
  return values.reduce((sum, next) => (next === 100 || next === 1000 ? sum * next : sum + next));
}

/** Makes one word of each mention of a thing. */
function find(words: readonly Word[], [tag, terms, valueOf]: Thing): Word[] {
  const found: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const mention = words.slice(at, at + lengthAt(terms, words, at));
    const value = mention.length > 0 ? valueOf(new Phrase(mention)) : undefined;
    const key = textOf(mention).toLowerCase();
    const text = mention.map((word) => word.text).join('');
    const names = [key, key, `#${tag}`];
    found.push(value === undefined ? words[at]! : { text, key, names, value });
    if (value !== undefined) at += mention.length - 1;
  }
  return found;
}

/** Turns the bullets of a list, and its "1." or "b)", into line breaks. */
function withoutBullets(words: readonly Word[]): Word[] {
  const [lineBreak] = wordsIn('\n');
  let [expected, mark] = ['', -1];
  return words.flatMap((word, at) => {
    const before = words[at - 1]?.key ?? '\n';
    if (at === mark || (before === '\n' && /^[-*•]$/.test(word.key))) return [];
    const closes = before === '\n' ? /^[.):]$/ : /^[.)]$/;
    if (!closes.test(words[at + 1]?.key ?? '') || !/^(?:\d\d?|[a-j])$/.test(word.key)) return word;
    const begins = /^[1a]$/.test(word.key) && (before === ':' || STOP.test(before));
    if (!begins && before !== '\n' && word.key !== expected) return word;
    [expected, mark] = [String.fromCharCode(word.key.charCodeAt(0) + 1), at + 1];
    return lineBreak!;
  });
}

/** Nothing joins in "30-minute", "50+" or "Disney Plus". */
function isJoint(words: readonly Word[], at: number): boolean {
  const isInSentence = at > 0 && !STOP.test(words[at - 1]!.key);
  const isPartOfName = isInSentence && /^[-+]$|^ \p{Lu}\p{Ll}/u.test(words[at]!.text);
  return !isPartOfName && lengthAt(JOINT, words, at) === 1;
}

/** Cuts a request at the end of each sentence or line, and at each comma, "and" or the like. */
export function clausesOf(request: string, things: readonly Thing[]): Clause[] {
  const all = [{ words: new Phrase(), joint: new Phrase(), isApart: true, isAsked: false }];
  const words = [...COMMON, ...things].reduce(
    find,
    withoutBullets(wordsIn(request.replace(SIGNED, ''))),
  );
  for (const [at, word] of words.entries()) {
    const joins = STOP.test(word.key) || isJoint(words, at);
    if (joins && !all.at(-1)!.words.isRead) {
      all.at(-1)!.isAsked = word.key === '?';
      all.push({ words: new Phrase(), joint: new Phrase(), isApart: false, isAsked: false });
    }
    const clause = all.at(-1)!;
    clause.isApart ||= STOP.test(word.key);
    (joins ? clause.joint : clause.words).words.push(word);
  }
  return all.filter(({ words }) => !words.isRead);
}

/** Clauses that follow each other, as one. */
export function joined([first, ...rest]: readonly Clause[]): Clause {
  const more = rest.flatMap(({ joint, words }) => [joint, words]);
  return { ...first!, words: Phrase.of(first!.words, ...more) };
}
