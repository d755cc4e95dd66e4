import { lengthAt, type Terms } from './terms.js';
import { textOf, wordsIn, type Word } from './words.js';

/** Words that are yet to be accounted for. Reading takes them out, until none is left. */
export class Phrase {
  readonly words: Word[];

  constructor(words: string | readonly Word[] = []) {
    this.words = typeof words === 'string' ? wordsIn(words) : [...words];
  }

  static of(...parts: Phrase[]): Phrase {
    return new Phrase(parts.flatMap(({ words }) => words));
  }

  get text(): string {
    return textOf(this.words);
  }

  get length(): number {
    return this.words.length;
  }

  get isRead(): boolean {
    return this.length === 0;
  }

  indexOf(terms: Terms): number {
    return this.words.findIndex((_, at) => lengthAt(terms, this.words, at) > 0);
  }

  /** A copy, from which words can be taken without being accounted for here. */
  slice(start?: number, end?: number): Phrase {
    return new Phrase(this.words.slice(start, end));
  }

  has(terms: Terms): boolean {
    return this.indexOf(terms) >= 0;
  }

  starts(terms: Terms): boolean {
    return lengthAt(terms, this.words, 0) > 0;
  }

  ends(terms: Terms): boolean {
    return this.slice().trail(terms) !== undefined;
  }

  is(terms: Terms): boolean {
    return !this.isRead && lengthAt(terms, this.words, 0) === this.length;
  }

  /** The words before the terms, and those after them if the terms are there. */
  around(terms: Terms): [before: Phrase, after?: Phrase] {
    const at = this.indexOf(terms);
    if (at < 0) return [this.slice()];
    return [this.slice(0, at), this.slice(at + lengthAt(terms, this.words, at))];
  }

  /** The values of all the things with this tag, which stay where they are. */
  values<Value = number>(tag: string): Value[] {
    return this.words.filter(({ names }) => names.includes(tag)).map(({ value }) => value as Value);
  }

  /** Takes the terms where they first stand. */
  take(terms: Terms, at: number = this.indexOf(terms)): Phrase | undefined {
    const length = at < 0 ? 0 : lengthAt(terms, this.words, at);
    return length > 0 ? new Phrase(this.words.splice(at, length)) : undefined;
  }

  /** Takes the terms, and gives the value of the number, quotation or thing among them. */
  value<Value = number>(terms: Terms): Value | undefined {
    return this.take(terms)?.words.find(({ value }) => value !== undefined)?.value as Value;
  }

  /** Takes the terms of one of the keys, and gives that key. */
  choose<Key extends string>(choices: Partial<Record<Key, Terms>>): Key | undefined {
    return (Object.keys(choices) as Key[]).find((key) => this.take(choices[key]!));
  }

  /** Takes the terms only at the start. */
  lead(terms: Terms): Phrase | undefined {
    return this.take(terms, 0);
  }

  /** Takes the terms only at the end. */
  trail(terms: Terms): Phrase | undefined {
    const { words } = this;
    const at = words.findIndex((_, from) => from + lengthAt(terms, words, from) === words.length);
    return this.take(terms, at);
  }

  /** Takes the terms only if they are all that is left. */
  only(terms: Terms): Phrase | undefined {
    return this.is(terms) ? this.lead(terms) : undefined;
  }

  /** Passes over the terms wherever they stand. */
  drop(terms: Terms): this {
    while (this.take(terms));
    return this;
  }

  /** Passes over the terms at the start, and `closing` at the end. */
  trim(opening: Terms, closing?: Terms): this {
    while (this.lead(opening) ?? (closing && this.trail(closing)));
    return this;
  }

  /** Takes all that is left, as the items between these terms. */
  items(between: Terms): Phrase[] {
    const [first, rest] = new Phrase(this.words.splice(0)).around(between);
    return [first, ...(rest?.items(between) ?? [])];
  }

  /** Takes all that is left, as it was written, or as it was quoted. */
  verbatim(): string {
    return this.is('#Quoted') ? this.value<string>('#Quoted')! : textOf(this.words.splice(0));
  }
}
