import { Phrase } from '../../shared/reading/phrase.js';
import type { Grammar, Part } from '../../shared/reading/read-request.js';
import { understand } from '../../shared/reading/understand.js';
import { CUTTING } from './cutting.js';
import { PACE } from './pace.js';
import { PICTURE, SHAPE } from './picture.js';
import { THINGS } from './things.js';
import { title } from './titles.js';
import { AMOUNT, CAPTIONS, LIGHT, SILENCES, SOUND, VERBS, VIDEO } from './vocabulary.js';
import type { Meaning, Rule } from './vocabulary.js';

/** No request is as long, and the limit bounds the time that reading takes. */
const MOST_WORDS = 30;
const RULES = [...CUTTING, ...PACE, ...PICTURE, title].map((rule): Rule => (clause) => {
  const meaning = rule(clause);
  if (meaning) clause.drop(LIGHT);
  return meaning;
});
/** "It is vertical" asks for nothing. In "mute it, the first minute", the range may be a limit. */
const NO_REQUEST = `is|are|was|'s|am|got|does, i upload #File, has|had no|a|an|some|it|#Plural,
  do i|we, should i|we|it|the, i|we really? like|love, it #Comma #Range, went,
  it|video|audio|sound|volume cuts|drops|goes|gets|speeds|slows|skips|plays|runs|starts|ends`;
const TOLD = `nice, the|my ${VIDEO}|volume dropped|slowed|increased|decreased|turned`;
/** Each word is known, but together they ask for something else than a rule would make of them. */
const MISLEADING = `clips|videos|recordings, every clip|video, some of|reels|shorts, hide #Range,
  changes to, from ${AMOUNT}, all the way, keep|crop|resize the|its original|source, a square on,
  drop in, drop ${CAPTIONS} on|in, [clear|trim, trim|polish the|my] ${CAPTIONS}, want #Range back,
  audio|sound cutting|dropped, play #Quoted, ${VIDEO} call #Quoted, change the closing|ending,
  change|replace|edit|fix|swap the? title? #Quoted`;
/** A remark with one of these is a reason only beside its command. */
const CUES = Object.entries({
  change_speed: 'too slow|slowly|fast|quick|quickly, speed be',
  change_volume: 'too quiet|loud|soft|low, loud enough, volume be',
  add_captions: `too small|tiny|big|large, #File|${CAPTIONS}`,
  add_title: 'title|#Quoted',
  reframe: `${SHAPE}|#Ratio`,
  cut_silences: SILENCES,
});
/** These may say how a request is to be done: "speed it up, 2x is enough". */
const HOW = `${AMOUNT}|yellow|bold|boxed|bars|cropped|edge, font|colour is, longer than, to match,
  #File be not|wrong|old|out, be in? #Demonym|spanish|french|german`;
/** After a request, these may add to it, limit it or take it back. */
const AFTERTHOUGHT = `#Number|#Time|#Range|ones|also|though|mean|mind|joking|kidding|intro|outro,
  the [long|short? one, left|right|side|end|last]`;
/** Beside a remark with one of these, "it" may be less than the whole video. */
const SOME_OF_IT = `#Range|#Time|intro|outro|beginning|ending|middle|half|part|section|places,
  at the start|end, music|noise|hum|echo|logo|watermark|guest|speaker`;
/** With one of these, "it" may not be the stretch that a remark names. */
const NOT_TO_CUT = `logo|watermark|typo|${CAPTIONS}|music|noise|perfect|fine|good`;
/** What "it is too quiet" asks for, where nothing else is asked. */
const FOR_PACE = { louder: 'quiet|soft', quieter: 'loud', faster: 'slow', slower: 'fast' };
const REMEDIES = { ...FOR_PACE, bigger: 'small', smaller: 'big|large' };

const topics = ['#File', `the? ${CAPTIONS}|title`, SOUND, SILENCES, '#Range'];
export const GRAMMAR: Grammar<Meaning> = { things: THINGS, verbs: VERBS, topics, read, isLimit };

function read(clause: Phrase): Meaning | undefined {
  const words = clause.starts('instead of') ? clause : clause.slice().trim('instead', 'instead');
  const describes = words.has('where|anywhere|wherever, that|which be, need|want is');
  if (words.length > MOST_WORDS || words.has(MISLEADING) || words.starts(TOLD)) return undefined;
  return words.has(NO_REQUEST) && !describes ? undefined : understand(words, ...RULES);
}

export function remedyFor(complaint: Phrase): Meaning | undefined {
  const words = complaint.slice();
  const remedy = !words.starts('is|are') && words.take('too') && words.choose(REMEDIES);
  return remedy ? read(Phrase.of(words.drop('be'), new Phrase(` ${remedy}`))) : undefined;
}

function isLimit(remark: Phrase, before?: Part<Meaning>, next?: Part<Meaning>): boolean {
  const beside = [before, next].flatMap((part) => part?.meaning ?? []);
  const asked = new Set<unknown>(beside.map(({ command }) => command));
  const isThroughout = beside.some((meaning) => 'factor' in meaning && !meaning.ranges);
  const isOneSound = remark.has('loud') && !remark.has(`it|this|${VIDEO}, ${SOUND}`);
  return (
    remark.has(HOW) ||
    // "As I draw" and "as it is" give no reason.
    (remark.starts('as') && !remark.has('be|will|have|do|can|need|want #Word')) ||
    // In "I will trim it and add captions", the remark may run on.
    (!!next?.joint.is('and') && next.words.starts(VERBS)) ||
    CUES.some(([name, cue]) => remark.has(cue) && !asked.has(name) && !asked.has('remove')) ||
    (isThroughout && (isOneSound || remark.has(SOME_OF_IT))) ||
    (remark.has('#Range') && (next?.meaning ? remark.has(NOT_TO_CUT) : !!next)) ||
    (!!before?.meaning && !next?.meaning && remark.has(AFTERTHOUGHT))
  );
}
