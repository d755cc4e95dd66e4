import { Phrase } from './phrase.js';
import { covers, type Slots, type Terms } from './terms.js';

/** Takes the words that it understands out of a clause, and gives what they ask for. */
export type Action<Meaning> = (clause: Phrase) => Meaning | false | undefined;

/** Reading a clause takes more than linear time, so a longer one is not tried. */
export const MOST_WORDS = 150;
const LONGEST_QUOTE = 200;

/** What the first action gives that accounts for every word of the clause. */
export function understand<Meaning>(
  words: Phrase,
  ...actions: Action<Meaning>[]
): Meaning | undefined {
  for (const action of words.length > MOST_WORDS ? [] : actions) {
    const clause = words.slice();
    const meaning = action(clause);
    if (meaning && clause.isRead) return meaning;
  }
  return undefined;
}

/** What the slots hold, if the clause has one of these wordings and each slot's reader takes it. */
export function inWording<Found extends object>(
  { words }: Phrase,
  wordings: Terms,
  readers: Readonly<Record<string, Action<Found>>> = {},
): Found | undefined {
  let values: (Found | undefined)[] = [];
  const accepts = (slots: Slots): boolean => {
    const used = Object.keys(readers).filter((name) => slots[name]);
    values = used.map((name) => understand(new Phrase(slots[name]), readers[name]!));
    return values.every(Boolean);
  };
  const fits = words.length <= MOST_WORDS && covers(wordings, words, accepts);
  return fits ? (Object.assign({}, ...values) as Found) : undefined;
}

/** A remark is never passed over in silence, since it may have been meant as a request. */
export function asBackground(remarks: readonly string[] = []): string[] {
  return remarks.map((remark) => `I took ${quoted(remark)} as background.`);
}

/** What an agent says in place of a guess: which parts it lost, and what it can do. */
export function notUnderstood(parts: readonly string[], abilities: readonly string[]): string {
  const lost = parts.slice(0, 10).map(quoted).join(' or ');
  const list = abilities.map((ability) => `- ${ability}`).join('\n');
  return `I did not understand ${lost}, so I have done nothing. I can:\n${list}`;
}

function quoted(part: string): string {
  return part.length > LONGEST_QUOTE ? `"${part.slice(0, LONGEST_QUOTE)}…"` : `"${part}"`;
}
