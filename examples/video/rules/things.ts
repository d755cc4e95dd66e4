import type { Thing } from '../../shared/reading/clauses.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Range } from '../editing/commands.js';
import { secondsOf } from '../timeline/timeline.js';
import { PART } from './vocabulary.js';

const SECOND = 'second|seconds|sec|secs|s';
const UNITS = { 0.001: 'millisecond|ms', 1: SECOND, 60: 'minute|min|mins|m', 3600: 'hour|h' };
const FACTORS = { 0.25: 'a? quarter', 0.5: 'in? half, halve', 2: 'double|twice', 3: 'triple' };
const UNIT = Object.values(UNITS).join('|');
const [START, END] = ['the? very? start|beginning|front|top', 'the? very? end|back|tail'];
const FIRST = 'the? very? first|opening|initial';
const LAST = 'the? very? last|final|closing|trailing';
const OFF = 'off|from|at|of of?';
const TO = '[to|until|till|through|thru|-, up|through to|until]';
const STRETCH = `the? [${PART}|footage|everything|anything]? #Range`;
const BOTH_ENDS = `${FIRST} #Time|#Number? and ${LAST} #Time, #Time ${OFF} both|each|either end,
  #Time ${OFF} both? ${START} and [#Number ${OFF}]? ${END}`;
const OPENING = `${FIRST} #Time|${UNIT}, #Time ${OFF} ${START}, ${START} by #Time,
  from? ${START} ${TO} #Time, between ${START} and #Time`;
const CLOSING = `${LAST} #Time|${UNIT}, #Time ${OFF} ${END}, ${END} by #Time`;
const SPAN = `between #Time|#Number and [#Time, ${END}], after #Time and|but? before #Time,
  from? #Time|#Number ${TO} [#Time, ${END}], from? seconds|minutes #Number ${TO} #Number`;
const ONWARDS = 'after|past #Time, from? #Time onward|onwards, from #Time on';
/** These only look like ranges: "cut it to 2-3 minutes", "the last seconds". */
const VAGUE = `for|to|need|want [#Number to|-, between #Number and] #Time,
  first|opening|last|final seconds|secs|minutes|mins`;

/** The times among the words, in seconds. In "from 5 to 10 minutes", the 5 shares the unit. */
function times(words: Phrase): number[] {
  const unit = Number(new Phrase(words.text).choose(UNITS) ?? 1);
  const found = words.words.flatMap(({ names, value }) =>
    typeof value === 'number' ? value * (names.includes('#Time') ? 1 : unit) : [],
  );
  return found.length > 0 ? found : [unit];
}

const time = (words: Phrase): number => times(words)[0]!;
const number = (words: Phrase): number => words.value('#Number')!;
const ranges = (words: Phrase): Range[] => words.values<Range[]>('#Range').flat();

function minutesAndSeconds(words: Phrase): number | undefined {
  const [minutes = 0, seconds = 0] = times(words);
  return /^\S+ ?m(?!s).* ?s\w*$/i.test(words.text) && seconds < 60 ? minutes + seconds : undefined;
}

/** "From 5 minutes to 3 minutes" speaks of lengths, and "1 to 1:30" has no unit for its start. */
function span(words: Phrase): Range[] | undefined {
  const [start = 0, end] = times(words);
  const isBare = start > 0 && words.has('#Number') && words.text.includes(':');
  return isBare || (end ?? Infinity) <= start ? undefined : [{ start, end }];
}

function lengthFrom(words: Phrase): Range[] {
  const [length = 0, start = 0] = times(words);
  return [{ start, end: start + length }];
}

/** The times, stretches and amounts in a brief. Later things are made of earlier ones. */
export const THINGS: Thing[] = [
  ['Time', '#Clock', ({ text }) => secondsOf(text)],
  ['Time', `a? half a|an? ${UNIT}`, (words) => time(words) / 2],
  ['Time', `a|an? ${UNIT} and a half`, (words) => time(words) * 1.5],
  ['Time', `#Number -? ${UNIT}, a|an ${UNIT}`, time],
  ['Time', '#Time and? #Time', minutesAndSeconds],
  ['Unclear', VAGUE, () => true],
  ['Range', BOTH_ENDS, (words) => [{ end: time(words) }, { start: -times(words).at(-1)! }]],
  ['Range', OPENING, (words) => [{ end: time(words) }]],
  ['Range', CLOSING, (words) => [{ start: -time(words) }]],
  ['Time', 'the? #Time mark|point, minute #Number', time],
  ['Range', SPAN, span],
  ['Range', '#Time starting|beginning at|from #Time', lengthFrom],
  ['Range', '[before|until, up to|until] #Time', (words) => [{ end: time(words) }]],
  ['Range', ONWARDS, (words) => [{ start: time(words) }]],
  // In "cut this, and from 0:10 to 0:20, mute it", the span could belong to either request.
  ['Unclear', '#Comma and #Range #Comma mute|speed|slow|make|set|turn|play|lower', () => true],
  ['Range', `the intro|outro #Comma|(|: [it|that|which be]? #Range )?`, ranges],
  ['Range', `${STRETCH} [[#Comma and?, and] also? ${STRETCH}]*`, ranges],
  ['Others', 'all|everything [but|except for?, apart from, other than, outside] #Range', ranges],
  ['Ratio', '#Number x|by #Number', (words) => words.values('#Number').join(':')],
  ['Factor', '#Number x|times, x #Number, a? factor of? #Number', number],
  ['Factor', Object.values(FACTORS).join(), (words) => Number(words.choose(FACTORS))],
  ['Share', '#Number %|percent, #Number per cent', (words) => number(words) / 100],
  ['Decibels', '#Number db|decibel|decibels', number],
];

/** Takes one range or a list of them, such as "the first 5 seconds and the part after 0:30". */
export function takeRanges(clause: Phrase): Range[] | undefined {
  return clause.value<Range[]>('for|during|in|of|from|on|over? #Range');
}
