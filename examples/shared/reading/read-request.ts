import { isDeepStrictEqual } from 'node:util';
import { type Clause, clausesOf, joined, type Thing } from './clauses.js';
import { plain, SAYING, THANKS } from './courtesies.js';
import { Phrase } from './phrase.js';
import { isRemark, REASON } from './remarks.js';
import type { Terms } from './terms.js';

/** How one agent reads. `M` is what a clause means. One that has `missing` lacks one thing. */
export interface Grammar<M> {
  readonly things: readonly Thing[];
  /** A clause with none of these borrows its verb, as in "remove the pauses and the titles". */
  readonly verbs: Terms;
  /** What one clause can name, for the next to call it "it". */
  readonly topics: readonly Terms[];
  /** What the words ask for, if every one of them is accounted for. */
  readonly read: (words: Phrase) => M | undefined;
  /** Whether a remark may change what is meant by the request before it, or by the next. */
  readonly isLimit: (remark: Phrase, before?: Part<M>, next?: Part<M>) => boolean;
}

/** A clause with what it asks for. With no meaning, it is a remark or was not understood. */
export interface Part<M> extends Clause {
  readonly meaning?: M;
  readonly isRemark?: boolean;
  /** The verb that it took from the clause before. */
  readonly borrowed?: Phrase;
  /** The topic that it took from the clause before. */
  readonly topic?: Terms;
}

/** These bound the time that reading takes. */
const MOST_CLAUSES = 200;
const MOST_JOINED = 16;
const MOST_UNCLEAR = 10;
const DICTATING = `${SAYING}|called|named|titled #Word`;
const THAT_PART = 'that|this|those|the whole? part|bit|section|seconds, from there, them|those';
const PRONOUN = `${THAT_PART}, it|that|this there?`;

/** Reads a request from left to right. Every word but for courtesies ends up in a part. */
export function readRequest<M>(text: string, grammar: Grammar<M>): Part<M>[] {
  const clauses = clausesOf(text, grammar.things);
  const unread = clauses.splice(MOST_CLAUSES);
  const parts: Part<M>[] = [];
  while (clauses.length > 0 && parts.filter((p) => !isWhole(p.meaning)).length <= MOST_UNCLEAR) {
    const clause = joined(clauses.splice(0, countJoined(clauses, grammar)));
    const [{ words, joint }, before] = [clause, parts.at(-1)];
    const retracts = words.starts('actually') || words.is('sorry|oops|no|nope, never mind');
    // Words that are dictated may end in a courtesy: "saying Goodbye and thank you".
    const goesOn = joint.is('and') && words.is(THANKS) && before?.words.has(DICTATING);
    if ((retracts || goesOn) && before?.meaning) parts.push(clause);
    else if (plain(words).isRead) clauses[0]?.joint.words.unshift(...joint.words);
    else parts.push(...inTwo(inContext(clause, before, grammar), grammar));
  }
  const sorted = parts.map((part, at) => {
    const [words, next] = [plain(part.words), parts[at + 1]];
    const isReason = part.joint.has('so|because') || !!next?.joint.has('so');
    if (part.meaning || !isRemark(words, isReason)) return part;
    return { ...part, isRemark: !grammar.isLimit(words, parts[at - 1], next) };
  });
  return [...sorted, ...clauses, ...unread];
}

function isWhole(meaning: unknown): boolean {
  return meaning instanceof Object && !('missing' in meaning);
}

/** The most clauses of one sentence that are one request, of which at most one stands alone. */
function countJoined<M>(clauses: readonly Clause[], { read }: Grammar<M>): number {
  if (plain(clauses[0]!.words).isRead) return 1;
  let [count, alone] = [1, 0];
  for (const [at, { words, joint, isApart }] of clauses.slice(0, MOST_JOINED).entries()) {
    if (at > 0 && (isApart || joint.has('#Then'))) break;
    if ((at === 0 || !joint.has('so|:|(')) && isWhole(read(plain(words)))) alone++;
    if (alone > 1) break;
    const together = joined(clauses.slice(0, at + 1));
    if (at > 0 && isWhole(read(plain(together.words)))) count = at + 1;
  }
  return count;
}

/** Reads a clause in the light of the one before, from which it may take its verb or its "it". */
function inContext<M>(clause: Clause, before: Part<M> | undefined, grammar: Grammar<M>): Part<M> {
  const words = plain(clause.words);
  const own = { ...clause, meaning: grammar.read(words) };
  if (!before) return own;
  const verb = before.meaning && (before.borrowed ?? plain(before.words).lead(grammar.verbs));
  const hasVerb = words.has(grammar.verbs) || words.starts('#Infinitive #Determiner|it|to|up');
  const isListed = !clause.isApart && clause.joint.has('and|&|plus|#Comma');
  if (verb && !hasVerb && isListed) return withVerb(own, verb, grammar);

  const isOfPart = words.has(THAT_PART) && before.words.has('#Range');
  if (before.meaning && isWhole(own.meaning) && !isOfPart) return own;
  // With no pronoun, a remark may still say what is meant: "a.pdf is old, so revoke the link".
  const isImplied = !before.meaning && !words.has(PRONOUN);
  const [head, tail] = Phrase.of(words, new Phrase(isImplied ? ' for it' : '')).around(PRONOUN);
  for (const topic of grammar.topics) {
    const mention = before.words.slice().take(topic);
    const meaning = mention && tail && grammar.read(Phrase.of(head, mention, tail));
    if (isWhole(meaning)) return { ...own, meaning, topic };
  }
  return own;
}

function withVerb<M>(own: Part<M>, borrowed: Phrase, { read }: Grammar<M>): Part<M> {
  const meaning = read(Phrase.of(borrowed, plain(own.words)));
  if (!isWhole(meaning) && own.joint.is('#Comma')) return own;
  // "Cut the pauses, captions" could go either way.
  const differs = isWhole(own.meaning) && !isDeepStrictEqual(own.meaning, meaning);
  const isClear = isWhole(meaning) && (!differs || own.words.starts('the'));
  return { ...own, meaning: isClear ? meaning : undefined, borrowed };
}

/** Parts "mute it since the baby sleeps" and "make it square with captions" in two. */
function inTwo<M>(part: Part<M>, { read }: Grammar<M>): Part<M>[] {
  const [words, rest] = part.words.around(`${REASON}, with`);
  const meaning = rest && !part.meaning ? read(plain(words)) : undefined;
  if (!meaning) return [part];
  const more = { words: part.words.slice(words.length), isApart: false };
  const isReason = more.words.starts(REASON);
  const second = isReason ? undefined : read(plain(more.words));
  if (!isReason && !isWhole(second)) return [part];
  const joint = new Phrase(isReason ? 'because' : 'with');
  return [
    { ...part, words, meaning },
    { ...more, joint, meaning: second },
  ];
}
