import { isDeepStrictEqual } from 'node:util';
import { plainly, type Clause } from '../../shared/reading/clauses.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { understand } from '../../shared/reading/understand.js';
import { CUTTING, THE_REST } from './cutting.js';
import { PACE } from './pace.js';
import { CROPS, LOOK, PADS, PICTURE, SHAPE } from './picture.js';
import { title } from './titles.js';
import { LIGHT, type Meaning, type Rule } from './vocabulary.js';

/** A clause as it was written, with its words that count and what they mean on their own. */
export interface Piece extends Clause {
  readonly plain: Phrase;
  readonly meaning?: Meaning;
}

const RULES = [...CUTTING, ...PACE, ...PICTURE, title].map((rule): Rule => (clause) => {
  const meaning = rule(clause);
  if (meaning) clause.drop(LIGHT);
  return meaning;
});

export const COMPLAINT = 'too|enough #Word, loud enough';
export const ONCE_DONE = 'after|once|when [you have?]?';
const DONE = 'you|#Gerund|cutting|trimming, is|are|been #PastTense|cut|gone|out';
const OPENER = `nope|no|yes|yeah|yep|wait|right|well|oh|first|firstly|second|secondly|additionally,
  steps|todo|to-do|notes|requirements|changes|edit`;
/** Verbs that tell how things are: "it is vertical", "the sound cuts out". */
const TELLS = `is|are|was|'s|am, i upload #File, has|had no|a|an|some|#Plural,
  it|video|audio|sound|volume cuts|drops|goes|gets|speeds|slows|skips|plays|runs`;
/** A fragment that only confirms the request before it. */
const CONFIRMS = `[${CROPS}, ${PADS}, ${THE_REST}, ${SHAPE}|#Ratio|)|it|the|to]*`;
/** Where a second request or a reason may begin with no comma before it. */
const SECOND = 'with|in|into|without|while';
export const REASON = `since|as|before|where|when|cause|cos|coz
  i|we|it|they|he|she|the|my|there|this, to make|keep|save|help|match`;
const MOST_JOINED = 4;

/** What these words ask for, if every one of them is accounted for. */
export function read(...parts: Phrase[]): Meaning | undefined {
  const clause = new Phrase(parts.flatMap(({ words }) => words));
  // "It is vertical" and "is it too loud?" ask for nothing, but "it is too loud" does.
  const isQuestion = clause.starts('is|are|was|does|did, do i|we');
  const asks = clause.has(`${COMPLAINT}, where|anywhere|wherever|if, that|which be, need|want is`);
  return isQuestion || (clause.has(TELLS) && !asks) ? undefined : understand(clause, RULES);
}

function toPiece(clause: Clause): Piece {
  let plain = plainly(clause.words);
  plain.only(OPENER);
  if (plain.starts('just|first #Verb') && !plain.starts('just give|want|need|use|take|save')) {
    plain = plainly(plain.slice(1));
  }
  if (plain.starts(ONCE_DONE) && plain.has(DONE)) plain.trim(ONCE_DONE).drop('is|are');
  return { ...clause, plain, meaning: read(plain.slice().trim('instead', 'instead')) };
}

function joined([head, ...rest]: Piece[]): Piece {
  const more = rest.flatMap(({ joint, words }) => [...joint.words, ...words.words]);
  return toPiece({ ...head!, words: new Phrase([...head!.words.words, ...more]) });
}

/** "At 0:10, show …" and "add big, bold captions" begin before the request's main piece. */
function leadsUpTo({ plain, isApart }: Piece, main: Piece): boolean {
  if (plain.slice(-1).is(LOOK) || plain.starts('transcribe|detect|find')) return true;
  return (isApart || plain.starts('at')) && main.joint.is('#Comma|:|-|)|so');
}

/** Whether the pieces are one request, to which those that mean nothing alone add something. */
function isOneRequest(pieces: Piece[]): boolean {
  const [main, another] = pieces.filter(({ meaning }) => meaning?.command);
  if (another || pieces.slice(1).some(({ joint }) => joint.has('then'))) return false;
  const { meaning } = joined(pieces);
  if (!meaning?.command || !main) return !!meaning?.command;
  if (main.meaning?.command !== meaning.command) return false;
  if (main !== pieces[0] && !leadsUpTo(pieces[0]!, main)) return false;

  const tail = pieces.slice(pieces.indexOf(main) + 1);
  // In "mute it, the first 5 seconds", the range could be a limit or another request.
  const mayBeAnother = tail.some(({ plain, joint }) => plain.has('#Range') || joint.has('and|.'));
  if ('factor' in meaning && mayBeAnother) return false;
  const last = tail.at(-1);
  if (!last || last.plain.is(CONFIRMS)) return true;
  if (last.joint.has('and') && last.plain.is('a|an #Word')) return false;
  return !isDeepStrictEqual(meaning, joined(pieces.slice(0, -1)).meaning);
}

function cutAt(piece: Piece, at: number, joint: string): [Piece, Piece] {
  const head = toPiece({ ...piece, words: piece.words.slice(0, Math.max(at, 0)) });
  return [head, toPiece({ words: piece.words.slice(at), joint: new Phrase(joint), isApart: true })];
}

/** Parts a request from the reason at its end. */
function withReason(piece: Piece): Piece[] | undefined {
  const [head, reason] = cutAt(piece, piece.words.indexOf(REASON), 'because');
  const { meaning } = head;
  if (!meaning?.command) return undefined;
  // "Where I cough" describes a part that is given by its times, and otherwise sets a limit.
  const limits = reason.words.starts('factor' in meaning ? 'where|when|as|before' : 'where|when');
  return limits && !head.plain.has('#Range')
    ? undefined
    : [head, { ...reason, meaning: undefined }];
}

/** "Square with captions" is two requests, but not "remove the first minute with no sound". */
function asTwo(piece: Piece): Piece[] | undefined {
  const [head, tail] = cutAt(piece, piece.words.lastIndexOf(SECOND), '.');
  const [first, second] = [head.meaning, tail.meaning];
  if (!first?.command || !second?.command || first.command === second.command) return undefined;
  const isWhole = 'mode' in first ? first.mode === 'keep' : !head.plain.has('#Range');
  return isWhole && first.command !== 'add_title' ? [head, tail] : undefined;
}

/** Reads each clause alone, then joins those that are one request and parts those that are two. */
export function piecesOf(clauses: readonly Clause[]): Piece[] {
  const unread = clauses.map(toPiece);
  const pieces: Piece[] = [];
  while (unread.length > 0) {
    let count = unread[0]!.plain.isRead ? 1 : Math.min(MOST_JOINED, unread.length);
    while (count > 1 && !isOneRequest(unread.slice(0, count))) count--;
    const piece = joined(unread.splice(0, count));
    const parts = piece.meaning ? undefined : (withReason(piece) ?? asTwo(piece));
    pieces.push(...(parts ?? [piece]));
  }
  return pieces;
}
