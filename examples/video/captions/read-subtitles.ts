import { importOptional, invalidParams, Refusal } from 'errand-a2a';
import { secondsOf, type Cue } from '../timeline/timeline.js';

const MAX_CUE_LENGTH = 2000;

const TIME = String.raw`(?:\d{1,3}:)?\d{1,3}:[0-5]?\d(?:[.,]\d{1,6})?`;
/** Positions and other settings may follow the times. */
const TIMING = new RegExp(String.raw`^(${TIME})\s*-->\s*(${TIME})(?:\s|$)`);
/** A line that is meant as a timing, whether or not it is a good one. */
const MEANT_AS_TIMING = /^-?\d+:\d[\d:.,;]*\s*(?:[-–—]+\s?>|→)|^\S*\s*-->\s*\d+:\d/;
const WEBVTT_ASIDE = /^(?:NOTE(?:\s|$)|STYLE$|REGION$)/;

/** Styling that editors write. Anything else in brackets, such as "a < b" or "{sic}", is text. */
const TAG = /<\/?(?:[bcisuv]|font|span|lang|ruby|rt)(?:[\s.][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}/gi;
const LINE_BREAK = /<br\s*\/?>/gi;

interface Block {
  readonly line: number;
  readonly timing: string;
  readonly text: string[];
}

/** The cues of an SRT or WebVTT file, as plain text. A byte order mark overrules `encoding`. */
export async function readSubtitles(bytes: Uint8Array, encoding = 'utf-8'): Promise<Cue[]> {
  const { legacyHookDecode, normalizeEncoding } = await importOptional(
    '@exodus/bytes',
    () => import('@exodus/bytes/encoding.js'),
  );
  const { decodeHTMLStrict } = await importOptional('entities', () => import('entities'));

  if (!normalizeEncoding(encoding)) {
    throw invalidParams({ field: 'encoding', description: 'must be a name like windows-1252' });
  }
  const lines = legacyHookDecode(bytes, encoding).split(/\r{0,2}\n|\r/);
  const garbled = lines.findIndex((line) => line.includes('\uFFFD') || line.includes('\0'));
  if (garbled >= 0) {
    throw unreadable(
      `Line ${garbled + 1} is not ${encoding} text. Save the file as UTF-8, or name its encoding, ` +
        'as in encoding=windows-1252.',
    );
  }
  const cues = blocksOf(lines.map((line) => line.trim()))
    .map(toCue)
    .map((cue) => ({ ...cue, text: decodeHTMLStrict(cue.text).trim() }))
    .filter(({ start, end, text }) => text !== '' && end > start);
  if (cues.length === 0) throw unreadable('The file has no cues. Send an SRT or WebVTT file.');
  return cues.sort((a, b) => a.start - b.start);
}

/** Goes by the timing lines alone, because numbers and blank lines are often missing or extra. */
function blocksOf(lines: readonly string[]): Block[] {
  const webVtt = lines.find((line) => line !== '')?.startsWith('WEBVTT');
  const isTiming = (index: number): boolean => MEANT_AS_TIMING.test(lines[index] ?? '');
  const blocks: Block[] = [];
  let inAside = false;
  for (const [index, line] of lines.entries()) {
    const opensParagraph = !lines[index - 1];
    const isNumber = /^\d+$/.test(line);
    // In a double-spaced file, a blank line parts a cue's number from its timing.
    const isSpaced = isTiming(index + 2) && !lines[index + 1] && !isTiming(index - 2);
    const isCueName =
      (isTiming(index + 1) && (opensParagraph || isNumber)) ||
      (isSpaced && isNumber && opensParagraph);
    if (isTiming(index)) {
      blocks.push({ line: index + 1, timing: line, text: [] });
      inAside = false;
    } else if (webVtt && opensParagraph && WEBVTT_ASIDE.test(line)) {
      inAside = true;
    } else if (line !== '' && !inAside && !isCueName) {
      blocks.at(-1)?.text.push(line);
    }
  }
  return blocks;
}

function toCue({ line, timing, text }: Block): Cue {
  const [start, end] = (TIMING.exec(timing)?.slice(1) ?? []).map(secondsOf);
  if (start === undefined || end === undefined) {
    throw unreadable(`Line ${line} should read like "00:01:02,500 --> 00:01:04,000".`);
  }
  if (end < start) throw unreadable(`The cue at line ${line} ends before it starts.`);
  const plain = text.join('\n').replace(LINE_BREAK, '\n').replace(TAG, '');
  if (plain.length > MAX_CUE_LENGTH) {
    throw unreadable(`The cue at line ${line} has over ${MAX_CUE_LENGTH} characters.`);
  }
  return { start: Math.round(start * 1000), end: Math.round(end * 1000), text: plain };
}

function unreadable(message: string): Refusal {
  return new Refusal('UNREADABLE_SUBTITLES', message, { httpStatus: 422 });
}
