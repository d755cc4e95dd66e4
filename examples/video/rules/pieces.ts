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
const REASON = `since|as|before|where|when|cause|cos|coz i|we|it|they|he|she|the|my|there|this,
  to make|keep|save|help|match`;
const MOST_JOINED = 4;

/** What these words ask for, if every one of them is accounted for. */
export function read(...parts: Phrase[]): Meaning | undefined {
  const clause = new Phrase(parts.flatMap(({ words }) => words));
  // "It is vertical" and "is it too loud?" ask for nothing, but "it is too loud" does.
  const asks = `${COMPLAINT}, where|anywhere|wherever|if, that|which be, need|want is`;
  if (clause.starts('is|are|was|does|did, do i|we') || (clause.has(TELLS) && !clause.has(asks)))
    return undefined;
  return understand(clause, RULES);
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

/** Whether `whole` is one request, which the pieces that mean nothing alone only add to. */
function isOneRequest(whole: Piece, pieces: Piece[]): boolean {
  const { meaning } = whole;
  const [main, another] = pieces.filter((piece) => piece.meaning?.command);
  if (!meaning?.command || another) return false;
  if (!main) return true;
  if (main.meaning?.command !== meaning.command) return false;

  const at = pieces.indexOf(main);
  const [head, tail] = [pieces[0]!, pieces.slice(at + 1)];
  const leadsUp = head.plain.slice(-1).is(LOOK) || head.plain.starts('transcribe|detect|find');
  const isFronted = (head.isApart || head.plain.starts('at')) && main.joint.is('#Comma|:|-|)|so');
  if (at > 0 && !leadsUp && !isFronted) return false;
  // In "mute it, the first 5 seconds", the range could be a limit or another request.
  const isLimit = ({ plain, joint }: Piece): boolean => plain.has('#Range') || joint.has('and|.');
  if ('factor' in meaning && tail.some(isLimit)) return false;
  const last = tail.at(-1);
  if (!last || last.plain.is(CONFIRMS)) return true;
  if (last.joint.has('and') && last.plain.is('a|an #Word')) return false;
  return !isDeepStrictEqual(meaning, joined(pieces.slice(0, -1)).meaning);
}

function joined([head, ...rest]: Piece[]): Piece {
  const more = rest.flatMap(({ joint, words }) => [...joint.words, ...words.words]);
  return toPiece({ ...head!, words: new Phrase([...head!.words.words, ...more]) });
}

/** Parts "square with captions" into two requests, and a request from the reason at its end. */
function parted(piece: Piece): Piece[] {
  const { words } = piece;
  for (const at of [words.indexOf(REASON), words.lastIndexOf(SECOND)].filter((at) => at > 0)) {
    const head = toPiece({ ...piece, words: words.slice(0, at) });
    const rest = words.slice(at);
    const { meaning } = head;
    if (!meaning?.command) continue;
    const isPart = 'ranges' in meaning && meaning.ranges !== undefined;
    // "Where I cough" describes a part that is given by its times, and otherwise sets a limit.
    if (rest.starts('factor' in meaning ? 'where|when|as|before' : 'where|when') && !isPart)
      continue;
    const joint = new Phrase(rest.starts(REASON) ? 'because' : '.');
    const tail = toPiece({ words: rest, joint, isApart: true });
    if (rest.starts(REASON)) return [head, { ...tail, meaning: undefined }];
    const isWhole = 'mode' in meaning ? meaning.mode === 'keep' : !isPart && !('text' in meaning);
    const isOther = tail.meaning?.command && tail.meaning.command !== meaning.command;
    if (isOther && isWhole) return [head, tail];
  }
  return [piece];
}

/** Reads each clause alone, then joins those that are one request and parts those that are two. */
export function piecesOf(clauses: readonly Clause[]): Piece[] {
  const unread = clauses.map(toPiece);
  const pieces: Piece[] = [];
  while (unread.length > 0) {
    let count = unread[0]!.plain.isRead ? 1 : Math.min(MOST_JOINED, unread.length);
    for (; count > 1; count--) {
      const group = unread.slice(0, count);
      const mayJoin = group.slice(1).every(({ joint }) => !joint.has('then'));
      if (mayJoin && isOneRequest(joined(group), group)) break;
    }
    const piece = joined(unread.splice(0, count));
    pieces.push(...(piece.meaning ? [piece] : parted(piece)));
  }
  return pieces;
}
