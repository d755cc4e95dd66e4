import type { Thing } from '../../shared/reading/clauses.js';
import { Phrase } from '../../shared/reading/phrase.js';
import type { Range } from '../editing/commands.js';
import { secondsOf } from '../timeline/timecode.js';

const UNITS = {
  0.001: 'millisecond|ms',
  1: 'second|seconds|sec|secs|s',
  60: 'minute|min|mins|m',
  3600: 'hour|h',
};
const UNIT = Object.values(UNITS).join('|');
const START = 'start|beginning|front|top';
const FACTORS = {
  0.25: 'a? quarter',
  0.5: 'in? half, halve',
  2: 'double|twice',
  3: 'triple',
  4: 'quadruple',
};

const time = (words: Phrase): number => words.value('#Time') ?? Number(words.choose(UNITS));

/** In "from 5 to 10 seconds", the 5 shares the unit of the 10. */
function unitOf(words: Phrase): number {
  return Number(new Phrase(words.slice(-1).text).choose(UNITS) ?? 1);
}

function span(words: Phrase): Range[] {
  const start = words.take(START) ? undefined : (words.value('#Number') ?? NaN) * unitOf(words);
  return [{ start: Number.isNaN(start) ? time(words) : start, end: words.value('#Time') }];
}

function minutesAndSeconds(words: Phrase): number | undefined {
  const isSo = /^\S+ ?m(?!s|illi).*\d ?s\w*$|minutes? .* seconds?$/i.test(words.text);
  const [minutes, seconds] = [time(words), time(words)];
  return isSo && seconds < 60 ? minutes + seconds : undefined;
}

function ranges(words: Phrase): Range[] {
  return words.words.flatMap(({ value }) => (value as Range[] | undefined) ?? []);
}

/** The times, stretches and amounts in a brief. Later things are made of earlier ones. */
// prettier-ignore
export const THINGS: Thing[] = [
  ['Time', '#Clock', ({ text }) => secondsOf(text)],
  ['Time', `half a|an? ${UNIT}`, (words) => time(words) / 2],
  ['Time', `a|an? ${UNIT} and a half`, (words) => time(words) * 1.5],
  ['Time', `#Number -? ${UNIT}, a|an ${UNIT}`, (words) => (words.value('#Number') ?? 1) * time(words)],
  ['Span', 'seconds|minutes #Number to|- #Number', (words) => [Number(words.choose(UNITS))].map((unit) => ({ start: words.value('#Number')! * unit, end: words.value('#Number')! * unit }))],
  ['Time', 'minute|second #Number', (words) => words.value('#Number')! * time(words)],
  ['Time', '#Time and? #Time', minutesAndSeconds],
  ['Time', 'the? #Time mark|point', time],
  ['Range', `the? first and the? last #Time, #Time off|from|at both|each|either end, #Time off|from [both]? the ${START} and the? end`,
    (words) => [time(words)].flatMap((length) => [{ end: length }, { start: -length }])],
  ['Range', 'the? first #Number and the? last #Time', (words) => [{ end: words.value('#Number')! * unitOf(words) }, { start: -time(words) }]],
  ['Range', `#Time off|from the ${START} and #Number off|from the end`, (words) => [{ end: words.slice().value('#Time') }, { start: -words.value('#Number')! * unitOf(words.slice(0, 1)) }]],
  ['Range', `the? first|opening|initial #Time|${UNIT}, #Time off|from|at|of of? the? ${START}, the ${START} by #Time`,
    (words) => [{ end: time(words) }]],
  ['Range', `the? last|final|closing #Time|${UNIT}, #Time off|from|at|of of? the? end, the end by #Time`,
    (words) => [{ start: -time(words) }]],
  ['Span', `between #Time|#Number and #Time, from? #Time|#Number [to|until|till|through|thru|-, up to] the? very? #Time|end,
    from? the? very? ${START} to|until|till #Time`, span],
  // In "cut this, and from 0:10 to 0:20, mute it", the span could belong to either request.
  ['Unclear', 'and #Span #Comma mute|speed|slow|make|set|turn|play|lower|raise', () => true],
  ['Range', '#Span', ranges],
  ['Range', 'the? #Time starting at|from #Time', (words) => [[time(words), time(words)]].map(([length, start]) => ({ start, end: start! + length! }))],
  ['Range', 'before|until #Time, up to|until #Time', (words) => [{ end: time(words) }]],
  ['Range', 'after|past|beyond #Time, from #Time on|onward|onwards', (words) => [{ start: time(words) }]],
  // Ten at a time, so that a list of hundreds still makes a short clause.
  ['Range', `#Range${' #Comma|and #Range'.repeat(9)}`, ranges],
  ['Ratio', '#Number x|by #Number', (words) => `${words.value('#Number')}:${words.value('#Number')}`],
  ['Factor', '#Number x|times, x #Number, a? factor of? #Number', (words) => words.value('#Number')],
  ['Factor', Object.values(FACTORS).join(), (words) => Number(words.choose(FACTORS))],
  ['Share', '#Number %|percent', (words) => words.value('#Number')! / 100],
  ['Decibels', '#Number db|decibel|decibels', (words) => words.value('#Number')],
];

/** Takes one range or a list of them, such as "the first 5 seconds and the part after 0:30". */
export function takeRanges(clause: Phrase): Range[] | undefined {
  const one =
    'the? [part|section|bit|segment|stretch|range|portion|chunk|footage|everything|anything]? #Range';
  const at = clause.indexOf(`for|during|in|of|from|on|over? ${one}`);
  const found: Range[] = [];
  let next = clause.take(`for|during|in|of|from|on|over? ${one}`, at);
  for (; next; next = clause.take(`#Comma and? ${one}, and ${one}`, at))
    found.push(...ranges(next));
  return found.length > 0 ? found : undefined;
}
