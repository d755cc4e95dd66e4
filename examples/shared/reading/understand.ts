import { MOST_WORDS } from './clauses.js';
import { Phrase } from './phrase.js';
import { covers, type Slots, type Terms } from './terms.js';

/** Takes the words that it understands out of a clause, and gives what they ask for. */
export type Action<Meaning> = (clause: Phrase) => Meaning | false | undefined;

const LONGEST_QUOTE = 200;
const STATES = `[now that, since|as|before]? i|we|it|he|she|they|there|here|nothing|people {rest}+,
  the|my|our|this|that|these|those|most|#File|#Person {subject}? [is|are|was|were|'s|has|have|had,
  will|does|keeps|looks|sounds|goes|drags|starts|says|rings|takes|take|wants|needs|adds|watch,
  approved, #Verb too] {rest}+, to keep|make|save|help {rest}, wrong #Word, my mistake|bad`;
/** With one of these, a statement asks for something or sets a limit. */
const ASKS = `want|need|prefer|wish|hope|rather|should|must|ought|shall|please|you|only|expire,
  except|unless|until|instead, have|be to, would|could like|love|be|use|help, be supposed|meant`;

/** What the first action gives that accounts for every word of the clause. */
export function understand<Meaning>(
  { words }: Phrase,
  actions: readonly Action<Meaning>[],
): Meaning | undefined {
  for (const action of words.length > MOST_WORDS ? [] : actions) {
    const clause = new Phrase(words);
    const meaning = action(clause);
    if (meaning && clause.isRead) return meaning;
  }
  return undefined;
}

/** What the slots hold, if the clause has one of these wordings and each slot's reader takes it. */
export function inWording(
  { words }: Phrase,
  wordings: Terms,
  readers: Readonly<Record<string, Action<object>>> = {},
): object | undefined {
  let values: (object | undefined)[] = [];
  const accepts = (slots: Slots): boolean => {
    const used = Object.keys(readers).filter((name) => slots[name]);
    values = used.map((name) => understand(new Phrase(slots[name]), [readers[name]!]));
    return values.every(Boolean);
  };
  const fits = words.length <= MOST_WORDS && covers(wordings, words, accepts);
  return fits ? (Object.assign({}, ...values) as object) : undefined;
}

/**
 * Whether the words only tell how things are: "that part is confidential". Before "so" or after
 * "because", even a wish is only a reason.
 */
export function isRemark(words: Phrase, isReason: boolean = false): boolean {
  const holdsOrder = words.has(':|#Comma|-|and|then #Infinitive|please|can|could');
  return !holdsOrder && (isReason || !words.has(ASKS)) && !!inWording(words, STATES);
}

/** A remark is never passed over in silence, since it may have been meant as a request. */
export function asBackground(remarks: readonly string[] = []): string[] {
  return remarks.map((remark) => `I took ${quoted(remark)} as background.`);
}

/** What an agent says in place of a guess: which parts it lost, and what it can do. */
export function notUnderstood(parts: readonly string[], abilities: readonly string[]): string {
  const lost = parts.map(quoted).join(' or ');
  const list = abilities.map((ability) => `- ${ability}`).join('\n');
  return `I did not understand ${lost}, so I have done nothing. I can:\n${list}`;
}

function quoted(part: string): string {
  return part.length > LONGEST_QUOTE ? `"${part.slice(0, LONGEST_QUOTE)}…"` : `"${part}"`;
}
