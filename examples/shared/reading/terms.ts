import type { Word } from './words.js';

/**
 * Ways to say one thing, with commas between them: `'cut|chop out?, get rid of'`. A word stands for
 * all of its forms, `|` offers a choice, `?` makes it optional, and `#Tag` is any word of a class.
 * Brackets hold more terms, which `*` repeats. `{slot}` is a few words, and `{slot}+` any number.
 */
export type Terms = string;

/** The words in each slot. */
export type Slots = Readonly<Record<string, readonly Word[]>>;

interface Element {
  readonly choices: ReadonlySet<string>;
  readonly ways?: readonly Way[];
  readonly slot?: string;
  readonly count: string;
}

type Words = readonly Word[];
type Way = readonly Element[];
type Then = (end: number, slots: Slots) => boolean;

const FEW_WORDS = 12;
const compiled = new Map<Terms, Way[]>();

function compile(terms: Terms): Way[] {
  const open: Element[][][] = [[[]]];
  for (const [token] of terms.matchAll(/[[,]|\][?*]?|[^\s[\],]+/g)) {
    const [, text = '', count = ''] = /^(.+?)([?*+]?)$/.exec(token)!;
    const ways = text === ']' ? open.pop() : undefined;
    const slot = /^\{(\w+)\}$/.exec(text)?.[1];
    const group = open.at(-1)!;
    if (text === '[') open.push([[]]);
    else if (text === ',') group.push([]);
    else group.at(-1)!.push({ choices: new Set(text.split('|')), ways, slot, count });
  }
  compiled.set(terms, open[0]!);
  return open[0]!;
}

/** Tries each way in which the elements fit the words from `at` on, until `then` accepts one. */
function fit(way: Way, index: number, words: Words, at: number, slots: Slots, then: Then): boolean {
  if (index === way.length) return then(at, slots);
  const { choices, ways, slot, count } = way[index]!;
  const next: Then = (end, filled) => fit(way, index + 1, words, end, filled, then);
  if (slot) {
    const last = Math.min(words.length, count === '+' ? Infinity : at + FEW_WORDS);
    for (let end = at + 1; end <= last; end++) {
      const filling = [...(slots[slot] ?? []), ...words.slice(at, end)];
      if (next(end, { ...slots, [slot]: filling })) return true;
    }
  } else if (count === '*') {
    const end = furthest(ways!, words, at);
    if (end > at && fit(way, index, words, end, slots, then)) return true;
  } else if (ways) {
    if (ways.some((inner) => fit(inner, 0, words, at, slots, next))) return true;
  } else if (words[at]?.names.some((name) => choices.has(name)) && next(at + 1, slots)) {
    return true;
  }
  return (count === '?' || count === '*') && next(at, slots);
}

function furthest(ways: readonly Way[], words: Words, at: number): number {
  let most = at;
  const goOn: Then = (end) => (most = Math.max(most, end)) < 0;
  for (const way of ways) fit(way, 0, words, at, {}, goOn);
  return most;
}

/** How many words from `at` on the longest of the terms covers. */
export function lengthAt(terms: Terms, words: Words, at: number): number {
  return furthest(compiled.get(terms) ?? compile(terms), words, at) - at;
}

/** Whether the terms cover all of the words, with slots that `accepts` takes. */
export function covers(terms: Terms, words: Words, accepts: (slots: Slots) => boolean): boolean {
  const isWhole: Then = (end, slots) => end === words.length && accepts(slots);
  return (compiled.get(terms) ?? compile(terms)).some((way) => fit(way, 0, words, 0, {}, isWhole));
}
