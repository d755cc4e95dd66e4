import type { Clause } from '../../shared/reading/clauses.js';
import { understand, type Action } from '../../shared/reading/understand.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { CUTTING, SHORTEST, THE_REST, type Meaning } from './cutting.js';
import { PACE } from './pace.js';
import { CROPS, PADS, PICTURE } from './picture.js';
import { ADD, CAPTIONS, LIGHT, MAKE, REMOVE, SILENCES, SOUND } from './vocabulary.js';

const ACTIONS = [...CUTTING, ...PACE, ...PICTURE].map((action): Action<Meaning> => (clause) => {
  const meaning = action(clause);
  clause.drop(LIGHT);
  return meaning;
});
const LENDS = `${REMOVE}, ${ADD}, mute|keep|make, speed|slow up|down`;
const VERB = `${LENDS}, ${MAKE}, unmute|shorten|speed|slow|play|undo|take|reframe|crop|would|on|too,
  ${CAPTIONS}|title it|this|the, boost|lower|raise|increase|reduce|double, start|end it|at|over`;

const TOPIC = `the? ${CAPTIONS}|title, ${SOUND}, ${SILENCES}, #Range, #File`;
const THAT_PART = 'that|this|those part|bit|section|stretch|seconds';

/** A clause that has been read, for the next one to build on. */
export interface Request {
  readonly words: Phrase;
  readonly verb?: Phrase;
  readonly meaning?: Meaning;
}

/** Every "and" or comma begins another request, unless what follows only adds to this one. */
export function opens({ words, joint }: Clause, before: Phrase): boolean {
  const isListed = words.starts('the? part|section? #Range') && before.slice(-1).is('#Range');
  const isBegun =
    before.is('transcribe [it|this, the video|audio|speech]?') ||
    (before.has(ADD) && before.slice(-1).is('bold|big|large') && !before.has(CAPTIONS));
  const isFronted =
    before.is('in|for|during? #Range, at #Time') &&
    /^[A-Z]/.test(before.text) &&
    joint.is('#Comma');
  const isText =
    joint.is(':') &&
    before.is(
      `[${ADD}, ${MAKE}, update|the|a|on-screen|card|at|#Time|start|end|these|ranges, ${REMOVE}, title|text|say|aspect|${CAPTIONS}]*`,
    );
  const isExcept = joint.is('but') && before.slice(-1).is('all|everything');
  const isHeld =
    before.has('#Quoted') &&
    words.is('[show|hold|keep|leave it up|on?, lasting]? for? #Time, lasting #Time');
  const isLonger =
    joint.is('so') && words.is('that? [it say|read #Quoted, only #Range stay|remain]');
  const adds = `[${PADS}, ${CROPS}]* )?, in? bold|yellow|boxed|plain|9:16|16:9|1:1 )?, [${SHORTEST}] )?, ${THE_REST}, #Time, #Range )`;
  const isOne = isListed || isFronted || isBegun || isText || isExcept || isLonger || isHeld;
  return joint.has('then') || !(isOne || words.is(adds));
}

function read(...parts: Phrase[]): Meaning | undefined {
  const clause = new Phrase(parts.flatMap(({ words }) => words));
  // "It is vertical" and "is it too loud?" ask for nothing, but "it is too loud" does.
  const states =
    clause.has("is|are|was|'s|am, i upload #File") &&
    !clause.has(`too|enough|where, that|which be, anywhere|wherever`);
  return states || clause.starts('be') ? undefined : understand(clause, ACTIONS);
}

/** Reads a clause in the light of the one before, from which it may take its verb or its "it". */
export function requestIn(words: Phrase, { joint, isApart }: Clause, before?: Request): Request {
  const [own, last] = [read(words), before?.meaning];
  const hasVerb = words.has(VERB) || words.orders('#Infinitive #Determiner|it|to|up|down');
  const topic = before?.words.slice().take(words.has(THAT_PART) ? '#Range' : TOPIC);
  const verb = hasVerb || isApart ? words.slice().lead(LENDS) : before?.verb;
  const said = (meaning?: Meaning): Request => ({ words, verb, meaning });

  const at = words.indexOf(`${THAT_PART}, it|them|those|that|ones`);
  const isVague =
    !own ||
    (!last && words.has(CAPTIONS) && topic?.is('#File')) ||
    'missing' in own ||
    before?.words.has('too') ||
    (!last && topic?.is('#Range'));
  if (topic && at >= 0 && isVague && (!last || !topic.is('#Range') || words.has(THAT_PART))) {
    const rest = words.slice(at).trim(`${THAT_PART}, it|those|that`);
    return said(read(words.slice(0, at), topic, rest) ?? own);
  }
  if (isApart || !before || !last) return said(own);
  // An unquoted title may run on, as in "Fast and Loud".
  const isTitled = 'text' in last && before.words.text.endsWith(last.text);
  if (isTitled && (words.starts('#Capital') || !hasVerb))
    return { words, meaning: { missing: 'the title in quotes' } };
  const wasPart = 'factor' in last && last.ranges && !before.words.has('too');
  if (wasPart && own && 'factor' in own && !own.ranges && words.has('it')) {
    return said({ missing: 'which part "it" is, or "the whole video"' });
  }
  if (hasVerb || !verb) return said(own);
  // "Remove the silences and the titles" lends its verb, but not "mute it, the first 5 seconds".
  const borrowed = words.has('#Range') && !joint.has('and') ? undefined : read(verb, words);
  if (borrowed || verb.starts(REMOVE)) return said(borrowed);
  return said(own ?? (topic && read(verb, topic, words)));
}
