import { snap, type Span } from '../timeline/timeline.js';
import { SAMPLE_RATE, STEADY_SOUND, upload, type Workshop } from './ffmpeg.js';

/** Left beside speech, so that a cut does not clip a word. */
const BREATH_MS = 100;

// Levels are in decibels below full scale.
const USUAL = -40;
const NO_SIGNAL = -90;
/** In a very quiet recording, silence is at least this far below the speech. */
const BELOW_SPEECH = 25;
/** Room noise varies by no more than `spread`, and is at least `gap` below the speech. */
const NOISE = { spread: 6, gap: 12 };
const STRETCH_TENTHS = 5;

/** The stretches to cut from a recording so that it has no pause of `minSeconds` or more. */
export async function findSilences(
  workshop: Workshop,
  { path, duration }: { path: string; duration: number },
  minSeconds: number,
): Promise<Span[]> {
  const listen = (...filters: string[]): Promise<string> => {
    const graph = [STEADY_SOUND, ...filters, 'ametadata=mode=print:file=-'].join();
    return workshop.ffmpeg([...upload(path), '-map', '0:a:0', '-af', graph, '-f', 'null', '-']);
  };
  const levels = await listen(
    `asetnsamples=${SAMPLE_RATE / 10}`,
    'astats=metadata=1:reset=1:measure_perchannel=none:measure_overall=Peak_level',
  );
  const threshold = silenceThreshold(valuesOf('Peak_level', levels));
  const report = await listen(`silencedetect=${threshold.toFixed(1)}dB:d=${minSeconds.toFixed(3)}`);
  const edges = (name: string): number[] => valuesOf(name, report).map((at) => snap(at * 1000));
  const ends = edges('silence_end');
  return edges('silence_start')
    .map((start, index) => ({
      start: start < BREATH_MS ? 0 : start + BREATH_MS,
      end: ends[index] === undefined ? duration : ends[index] - BREATH_MS,
    }))
    .filter(({ start, end }) => start < end);
}

/**
 * The level below which a recording is silent, from its peak in each tenth of a second. It is just
 * above the room noise, which differs from soft speech by being steady.
 */
function silenceThreshold(peaks: readonly number[]): number {
  // Recorders pad the ends with zeros, which say nothing about the room.
  const isSignal = (peak: number): boolean => peak > NO_SIGNAL;
  const heard = peaks.slice(peaks.findIndex(isSignal), peaks.findLastIndex(isSignal) + 1);
  const stretches = heard
    .slice(STRETCH_TENTHS - 1)
    .map((_, start) => heard.slice(start, start + STRETCH_TENTHS))
    .map((stretch) => stretch.map((peak) => Math.max(peak, NO_SIGNAL)).sort((a, b) => a - b));
  // By each stretch's median, so that a knock on the microphone does not count as speech.
  const speech = stretches.reduce((most, [, , median]) => Math.max(most, median!), NO_SIGNAL);
  const noise = stretches
    .filter((stretch) => stretch.at(-1)! - stretch[0]! <= NOISE.spread)
    .map((stretch) => stretch.at(-1)!)
    .filter((peak) => peak <= speech - NOISE.gap)
    .sort((a, b) => a - b);
  const room = noise[Math.floor(noise.length / 4)] ?? NO_SIGNAL;
  return Math.max(room + NOISE.spread, Math.min(USUAL, speech - BELOW_SPEECH));
}

function valuesOf(name: string, report: string): number[] {
  const lines = report.matchAll(new RegExp(String.raw`^lavfi\S*\.${name}=(.+)`, 'gm'));
  return Array.from(lines, ([, value]) => (value === '-inf' ? -Infinity : Number(value)));
}
