import { lengthAt, type Terms } from './terms.js';
import { textOf, wordsIn, type Word } from './words.js';

/** Words that are yet to be accounted for. Reading takes them out, until none is left. */
export class Phrase {
  readonly words: Word[];
  private readonly parts: Phrase[] = [];

  constructor(words: string | readonly Word[] = []) {
    this.words = typeof words === 'string' ? wordsIn(words) : [...words];
  }

  get text(): string {
    return textOf(this.words);
  }

  /** Whether no word is left, here or in any part that was cut off. */
  get isRead(): boolean {
    return this.words.length === 0 && this.parts.every((part) => part.isRead);
  }

  indexOf(terms: Terms): number {
    return this.words.findIndex((_, at) => lengthAt(terms, this.words, at) > 0);
  }

  lastIndexOf(terms: Terms): number {
    return this.words.findLastIndex((_, at) => lengthAt(terms, this.words, at) > 0);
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

  /** Whether it starts with one of the terms as an order does: "share", and not "shared". */
  orders(terms: Terms): boolean {
    return new Phrase(
      this.words.map((word) => ({ ...word, names: word.names.with(1, '') })),
    ).starts(terms);
  }

  is(terms: Terms): boolean {
    return this.starts(terms) && lengthAt(terms, this.words, 0) === this.words.length;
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

  /** The values of all the things with this tag, which stay where they are. */
  values<Value = number>(tag: string): Value[] {
    return this.words.filter(({ names }) => names.includes(tag)).map(({ value }) => value as Value);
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

  /** Takes any number of the terms off the end, and gives them together. */
  trailing(terms: Terms): Phrase {
    const last = this.trail(terms);
    return new Phrase(last ? [...this.trailing(terms).words, ...last.words] : []);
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

  /** Takes the terms and cuts off what follows them, which must then be read too. */
  cut(terms: Terms, at: number = this.indexOf(terms)): Phrase | undefined {
    if (!this.take(terms, at)) return undefined;
    this.parts.push(new Phrase(this.words.splice(at)));
    return this.parts.at(-1);
  }

  /** Takes all that is left, as the items between these terms. */
  items(between: Terms): Phrase[] {
    const items = [new Phrase()];
    while (this.words.length > 0) {
      if (this.lead(between)) items.push(new Phrase());
      else items.at(-1)!.words.push(this.words.shift()!);
    }
    return items;
  }

  /** Takes all that is left, as it was written, or as it was quoted. */
  verbatim(): string {
    return this.is('#Quoted') ? this.value<string>('#Quoted')! : textOf(this.words.splice(0));
  }
}
