import { GREETING, THANKS, trimCourtesies } from './courtesies.js';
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
}

/** Reading a clause takes more than linear time, so a longer one is not tried. */
export const MOST_WORDS = 150;

const STOP = /^[.!?;\n]$/;
/** "So much" is longer than one word, and so no joint. */
const JOINT = '#Comma|:|(|-|&|+|and|then|plus|but|so|because, so much|far|on';

const TENS = 'twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety';
const NUMBERS: Thing[] = [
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

/**
 * Cuts a request into clauses. One ends with its sentence or its line, and at a comma, an "and" or
 * the like if `opens` says that the words after it begin another.
 */
export function clausesOf(
  request: string,
  things: readonly Thing[],
  opens: (next: Clause, before: Phrase) => boolean,
): Clause[] {
  const pieces = [{ words: new Phrase(), joint: new Phrase(), isApart: true }];
  const words = [...NUMBERS, ...things].reduce(find, withoutBullets(wordsIn(request)));
  for (const [at, word] of words.entries()) {
    const joins = STOP.test(word.key) || isJoint(words, at);
    if (joins && pieces.at(-1)!.words.words.length > 0) {
      pieces.push({ words: new Phrase(), joint: new Phrase(), isApart: false });
    }
    const piece = pieces.at(-1)!;
    piece.isApart ||= STOP.test(word.key);
    (joins ? piece.joint : piece.words).words.push(word);
  }
  // A name may follow the closing thanks.
  const [closing, name] = pieces.filter(({ words }) => !words.isRead).slice(-2);
  const isSigned = closing?.isApart && closing.words.is(THANKS) && name?.joint.has('#Comma');
  if (isSigned && !name!.words.starts('#Verb')) name!.words.only('#Capital #Capital?');
  const clauses: Clause[] = [];
  for (const piece of pieces.filter(({ words }) => !words.isRead)) {
    const before = clauses.at(-1)?.words;
    const isShort = Math.max(before?.words.length ?? 0, piece.words.words.length) <= MOST_WORDS;
    // Further on, "never mind" takes something back.
    if (!before && piece.words.is(`${GREETING}, never mind`)) continue;
    if (!before || piece.isApart || (isShort && opens(piece, before))) clauses.push(piece);
    else before.words.push(...piece.joint.words, ...piece.words.words);
  }
  return clauses;
}

/** The words of a request without the courtesies around them. */
export function plainly(clause: Phrase): Phrase {
  return clause.words.length > MOST_WORDS ? clause.slice() : trimCourtesies(clause.slice());
}
