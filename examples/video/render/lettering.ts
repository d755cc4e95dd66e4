import { writeFile } from 'node:fs/promises';
import type { Workshop } from '../ffmpeg/ffmpeg.js';
import type { CaptionStyle, Cue } from '../timeline/timeline.js';
import type { Size } from './canvas.js';

export const LETTERING_FILE = 'lettering.ass';

/** The script's own units: the short side of any frame is this long. */
const SHORT_SIDE = 720;

// Colours are &HAABBGGRR, where an AA of 00 is opaque.
export const WHITE = '&H00FFFFFF';
const YELLOW = '&H0000E6FF';
const BLACK = '&H00000000';

/** libass breaks lines only at spaces, so this is one that has no width. */
const BREAK = String.raw`{\fscx0} {\fscx100}`;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });
const LETTERS = new Intl.Segmenter();
const UNSPACED =
  /^[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** A longer run of letters, such as a web address, is broken anywhere rather than made tiny. */
const LONGEST_WORD = 30;

const PLAIN = {
  Fontname: 'sans-serif',
  Fontsize: 44,
  PrimaryColour: WHITE,
  OutlineColour: BLACK,
  Bold: 0,
  BorderStyle: 1,
  Outline: 2.5,
  Alignment: 2,
  ScaleX: 100,
  ScaleY: 100,
  MarginL: 48,
  MarginR: 48,
  MarginV: 56,
};
const BOLD = { ...PLAIN, Fontsize: 58, Bold: 1, Outline: 4 };

const STYLES: Record<Lettering['style'], typeof PLAIN> = {
  plain: PLAIN,
  bold: BOLD,
  yellow: { ...BOLD, PrimaryColour: YELLOW },
  boxed: { ...PLAIN, BorderStyle: 3, Outline: 8 },
  title: { ...BOLD, Fontsize: 84, Alignment: 5 },
};

/** Text to draw on the picture. */
export interface Lettering extends Cue {
  readonly style: CaptionStyle | 'title';
  /** Its size, as a multiple of its style's. */
  readonly scale?: number;
}

/** Writes the ASS script that ffmpeg draws. Users' text goes here, and never in a filter. */
export function writeLettering(
  workshop: Workshop,
  lines: readonly Lettering[],
  { width, height }: Size,
  override: Partial<typeof PLAIN> = {},
): Promise<void> {
  const units = SHORT_SIDE / Math.min(width, height);
  const script = [
    '[Script Info]',
    'ScriptType: v4.00+',
    'ScaledBorderAndShadow: yes',
    `PlayResX: ${Math.round(width * units)}`,
    `PlayResY: ${Math.round(height * units)}`,
    '[V4+ Styles]',
    `Format: Name,${Object.keys(PLAIN).join()}`,
    ...Object.entries(STYLES).map(
      ([name, look]) => `Style: ${name},${Object.values({ ...look, ...override }).join()}`,
    ),
    '[Events]',
    'Format: Start,End,Style,Text',
    ...lines.map(({ start, end, style, text, scale = 1 }) => {
      const { Fontsize, Outline } = STYLES[style];
      const size = `{\\fs${(Fontsize * scale).toFixed(1)}\\bord${(Outline * scale).toFixed(1)}}`;
      return `Dialogue: ${clock(start)},${clock(end)},${style},${size}${breakable(text)}`;
    }),
  ];
  return writeFile(workshop.pathOf(LETTERING_FILE), `${script.join('\n')}\n`);
}

function clock(milliseconds: number): string {
  const moment = new Date(Math.round(milliseconds / 10) * 10);
  return `${Math.floor(moment.getTime() / 3_600_000)}${moment.toISOString().slice(13, 22)}`;
}

/** Lets a line break between the words of unspaced scripts, and inside a very long word. */
function breakable(text: string): string {
  let run = 0;
  const pieces = Array.from(WORDS.segment(text), ({ segment, isWordLike }) => {
    if (isWordLike && UNSPACED.test(segment)) run = run && LONGEST_WORD;
    return Array.from(LETTERS.segment(segment), ({ segment: letter }) => {
      const breaks = run >= LONGEST_WORD;
      if (breaks) run = 0;
      run = /^\s/.test(letter) ? 0 : run + 1;
      return (breaks && run > 0 ? BREAK : '') + literal(letter);
    });
  });
  return pieces.flat().join('');
}

/** ASS has no escape for a backslash, so an invisible word joiner parts it from what follows. */
function literal(text: string): string {
  return text
    .replaceAll('\\', '\\\u2060')
    .replace(/[{}]/g, '\\$&')
    .replace(/\r\n|[\r\n]/g, '\\N')
    .replace(/\p{Cc}/gu, ' ');
}
