import type { Thing } from '../../shared/reading/clauses.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Range } from '../editing/commands.js';
import { secondsOf } from '../timeline/timeline.js';
import { PART } from './vocabulary.js';

const UNITS = {
  0.001: 'millisecond|ms',
  1: 'second|seconds|sec|secs|s',
  60: 'minute|min|mins|m',
  3600: 'hour|h',
};
const FACTORS = {
  0.75: 'three-quarter|three-quarters, three quarter',
  0.25: 'a? quarter, quarter-speed',
  0.5: 'in? half, halve|half-speed',
  2: 'double|twice|double-speed',
  3: 'triple',
  4: 'quadruple',
};
const UNIT = Object.values(UNITS).join('|');
const START = 'the? very? start|beginning|front|top';
const END = 'the? very? end|back|tail';
const FIRST = 'the? very? first|opening|initial|leading';
const LAST = 'the? very? last|final|closing|trailing';
const OFF = 'off|from|at|of of?';
const AMOUNT = '#Time|#Number';
const TO = '[to|until|till|through|thru|-, up|through to|until]';
const STRETCH = `the? [${PART}|footage|everything|anything]? #Range`;

const BOTH_ENDS = `${FIRST} ${AMOUNT}? and ${LAST} #Time, ${FIRST} #Time and ${LAST} #Number,
  #Time ${OFF} both|each|either end, #Time ${OFF} both? ${START} and [#Number ${OFF}]? ${END}`;
const OPENING = `${FIRST} #Time|${UNIT}, #Time ${OFF} ${START}, ${START} by #Time,
  from? ${START} ${TO} #Time`;
const CLOSING = `${LAST} #Time|${UNIT}, #Time ${OFF} ${END}, ${END} by #Time`;
const SPAN = `between ${AMOUNT} and #Time, from? ${AMOUNT} ${TO} [#Time, ${END}],
  from? seconds|minutes #Number ${TO} #Number,
  ${PART} that|with? start time|at? #Time and end time|at? #Time`;

/** The times among the words, in seconds. In "from 5 to 10 minutes", the 5 shares the unit. */
function times(words: Phrase): number[] {
  const unit = Number(new Phrase(words.text).choose(UNITS) ?? 1);
  const found = words.words.flatMap(({ names, value }) => {
    if (typeof value !== 'number') return [];
    return names.includes('#Time') ? value : value * unit;
  });
  return found.length > 0 ? found : [unit];
}

const time = (words: Phrase): number => times(words)[0]!;
const number = (words: Phrase): number => words.value('#Number')!;
const ranges = (words: Phrase): Range[] => words.values<Range[]>('#Range').flat();

function minutesAndSeconds(words: Phrase): number | undefined {
  const [minutes = 0, seconds = 0] = times(words);
  const isSo = /^\S+ ?m(?!s|illi).*\d ?s\w*$|minutes? .* seconds?$/i.test(words.text);
  return isSo && seconds < 60 ? minutes + seconds : undefined;
}

function span(words: Phrase): Range[] | undefined {
  const [start = 0, end] = times(words);
  if (start > 0 && words.has('#Number') && words.text.includes(':')) return undefined;
  // "From 5 minutes to 3 minutes" speaks of lengths.
  return end !== undefined && end <= start ? undefined : [{ start, end }];
}

function bothEnds(words: Phrase): Range[] | undefined {
  // After "the first minute", "the last 30" may be seconds.
  if (words.has('#Number') && time(words) >= 60) return undefined;
  return [{ end: time(words) }, { start: -times(words).at(-1)! }];
}

function lengthFrom(words: Phrase): Range[] {
  const [length = 0, start = 0] = times(words);
  return [{ start, end: start + length }];
}

/** In "cut this, and from 0:10 to 0:20, mute it", the span could belong to either request. */
function isBetweenRequests({ text }: Phrase): true | undefined {
  return /^and (?:from|between) /.test(text) || undefined;
}

/** The times, stretches and amounts in a brief. Later things are made of earlier ones. */
export const THINGS: Thing[] = [
  ['Time', '#Clock', ({ text }) => secondsOf(text)],
  ['Time', `a? half a|an? ${UNIT}`, (words) => time(words) / 2],
  ['Time', `a|an? ${UNIT} and a half`, (words) => time(words) * 1.5],
  ['Time', `#Number -? ${UNIT}, a|an ${UNIT}`, time],
  ['Time', '#Time and? #Time', minutesAndSeconds],
  // These only look like ranges.
  ['Count', '#Number clips|videos|recordings, for #Number to|- #Time', number],
  ['Range', BOTH_ENDS, bothEnds],
  ['Range', OPENING, (words) => [{ end: time(words) }]],
  ['Range', CLOSING, (words) => [{ start: -time(words) }]],
  ['Time', 'the? #Time mark|point, timestamp|timecode #Time', time],
  ['Range', SPAN, span],
  ['Time', 'minute|second #Number', time],
  ['Range', '#Time to|- #Time', span],
  ['Range', 'the? #Time [starting|beginning at|from, after] #Time', lengthFrom],
  ['Range', '[before|until, up to|until] #Time', (words) => [{ end: time(words) }]],
  ['Range', 'after|past|beyond #Time', (words) => [{ start: time(words) }]],
  ['Range', 'from? #Time onward|onwards, from #Time on', (words) => [{ start: time(words) }]],
  ['Unclear', 'and #Range #Comma mute|speed|slow|make|set|turn|play|lower', isBetweenRequests],
  ['Range', `the intro|outro #Comma|(|: [it|that|which be]? #Range )?`, ranges],
  ['Range', `${STRETCH} [[#Comma and?, and] also? ${STRETCH}]*`, ranges],
  [
    'Others',
    'all|everything [but|except for?, apart from, other than, outside of?] #Range',
    ranges,
  ],
  ['Ratio', '#Number x|by #Number', (words) => words.values('#Number').join(':')],
  ['Factor', '#Number x|times, x #Number, a? factor of? #Number', number],
  ['Factor', Object.values(FACTORS).join(), (words) => Number(words.choose(FACTORS))],
  ['Share', '#Number %|percent, #Number per cent', (words) => number(words) / 100],
  ['Decibels', '#Number db|decibel|decibels', number],
  // These join two requests, as a comma does.
  ['Comma', 'as well as, along with, n, followed by', () => true],
];

/** Takes one range or a list of them, such as "the first 5 seconds and the part after 0:30". */
export function takeRanges(clause: Phrase): Range[] | undefined {
  return clause.value<Range[]>('for|during|in|of|from|on|over? #Range');
}
