import { Phrase } from '../../shared/reading/phrase.js';
import type { Grammar, Part } from '../../shared/reading/read-request.js';
import { understand } from '../../shared/reading/understand.js';
import { CUTTING } from './cutting.js';
import { PACE } from './pace.js';
import { PICTURE, SHAPE } from './picture.js';
import { THINGS } from './things.js';
import { title } from './titles.js';
import { ADD, CAPTIONS, LIGHT, MAKE, REMOVE, SILENCES, SOUND } from './vocabulary.js';
import type { Meaning, Rule } from './vocabulary.js';

const RULES = [...CUTTING, ...PACE, ...PICTURE, title].map((rule): Rule => (clause) => {
  const meaning = rule(clause);
  if (meaning) clause.drop(LIGHT);
  return meaning;
});
/** "It is vertical" asks for nothing. In "mute it, the first minute", the range may be a limit. */
const NO_REQUEST = `is|are|was|'s|am, i upload #File, has|had no|a|an|some|#Plural, do i|we,
  it|video|audio|sound|volume cuts|drops|goes|gets|speeds|slows|skips|plays|runs,
  it #Comma #Range`;
/** A remark with one of these is a reason only beside its command. */
const CUES = Object.entries({
  change_speed: 'too slow|slowly|fast|quick|quickly, speed be',
  change_volume: 'too quiet|loud|soft|low, loud enough, volume be',
  add_captions: 'too small|tiny|big|large, #File',
  add_title: 'title|text be #Quoted',
  reframe: `be ${SHAPE}|#Ratio`,
});
/** After a request, these may say how: "speed it up, 2x is enough". */
const DETAILS = `#Factor|#Share|#Decibels|#Quoted|yellow|bold|boxed|bars|cropped|ones|also,
  font|colour is`;
/** Beside a remark with one of these, "it" may be less than the whole video. */
const SOME_OF_IT = `#Range|#Time|intro|outro|beginning|ending|middle|half|part|section|places,
  at the start|end, music|noise|hum|echo|logo|watermark|guest|speaker`;

/** With one of these, "it" may not be the stretch that a remark names. */
const NOT_TO_CUT = 'logo|watermark|music|noise|perfect|fine|good';
/** What "it is too quiet" asks for, where nothing else is asked. */
const REMEDIES = {
  louder: 'too quiet|soft',
  quieter: 'too loud',
  faster: 'too slow',
  slower: 'too fast',
  bigger: 'too small',
  smaller: 'too big|large',
};

export const GRAMMAR: Grammar<Meaning> = {
  things: THINGS,
  verbs: `${REMOVE}, ${ADD}, ${MAKE}, take|turn out|off, speed|slow up|down, no|mute|keep|play,
    unmute|shorten|speed|slow|undo|take|reframe|crop|boost|lower|raise|increase|reduce|double|hold,
    ${CAPTIONS}|title|start|end it|this|the|at|over`,
  topics: ['#File', `the? ${CAPTIONS}|title`, SOUND, SILENCES, '#Range'],
  read,
  isLimit,
};

function read(clause: Phrase): Meaning | undefined {
  const words = clause.slice().trim('instead', 'instead');
  const describes = words.has('where|anywhere|wherever, that|which be, need|want is');
  return words.has(NO_REQUEST) && !describes ? undefined : understand(words, ...RULES);
}

export function remedyFor(complaint: Phrase): Meaning | undefined {
  const words = complaint.slice();
  const remedy = !words.starts('is|are') && words.choose(REMEDIES);
  return remedy ? read(Phrase.of(words.drop('be'), new Phrase(` ${remedy}`))) : undefined;
}

function isLimit(remark: Phrase, before?: Part<Meaning>, next?: Part<Meaning>): boolean {
  const beside = [before, next].flatMap((part) => part?.meaning ?? []);
  const isAnswered = (name: string): boolean => beside.some(({ command }) => command === name);
  const isThroughout = beside.some((meaning) => 'factor' in meaning && !meaning.ranges);
  return (
    CUES.some(([command, cue]) => remark.has(cue) && !isAnswered(command)) ||
    (isThroughout && remark.has(SOME_OF_IT)) ||
    (remark.has('#Range') && (next?.meaning ? remark.has(NOT_TO_CUT) : !!next)) ||
    (!!before?.meaning && !next?.meaning && remark.has(DETAILS))
  );
}
