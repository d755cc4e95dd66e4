import type { Workshop } from '../ffmpeg/ffmpeg.js';
import { scaledFor, type Size } from './canvas.js';
import { LETTERING_FILE, WHITE, writeLettering, type Lettering } from './lettering.js';

/** Proofs are drawn small: just large enough to cover this square. */
const PROOF = { width: 180, height: 180, fit: 'crop' } as const;
const EDGE_PIXELS = 4;
const SHRINK = 0.85;
const SMALLEST = 0.05;

/**
 * Makes each line that would leave the frame smaller, until it fits. Only libass knows the width of
 * text in this machine's fonts, so each line is drawn and measured.
 */
export async function fitLettering(
  workshop: Workshop,
  lines: readonly Lettering[],
  canvas: Size,
): Promise<Lettering[]> {
  const proof = scaledFor(PROOF, canvas);
  const fitted = lines.map((line) => ({ ...line, scale: line.scale ?? 1 }));
  for (let unsure = fitted; unsure.length > 0;) {
    const report = await drawProofs(workshop, unsure, proof);
    const boxes = report.matchAll(
      /pts_time:(\d+)\s+.*x1=(\d+)\s+.*x2=(\d+)\s+.*y1=(\d+)\s+.*y2=(\d+)/g,
    );
    unsure = Array.from(boxes, (box) => box.slice(1).map(Number))
      .filter(([, left, right, top, bottom]) => {
        const gaps = [left!, top!, proof.width - 1 - right!, proof.height - 1 - bottom!];
        return Math.min(...gaps) < EDGE_PIXELS;
      })
      .map(([second]) => unsure[second!]!)
      .filter(({ scale }) => scale > SMALLEST);
    for (const line of unsure) line.scale *= SHRINK;
  }
  return fitted;
}

/** The first few characters of a text that no font on this machine has. */
export async function undrawable(workshop: Workshop, text: string): Promise<string> {
  const line = { start: 0, end: 0, style: 'plain', text: [...new Set(text)].join(' ') } as const;
  const report = await drawProofs(workshop, [line], PROOF);
  const misses = report.matchAll(/failed to find any fallback with glyph (0x\w+)/g);
  const characters = new Set(Array.from(misses, ([, code]) => String.fromCodePoint(Number(code))));
  return [...characters].slice(0, 10).join('');
}

/** Draws one line to a second as a white block. Gives the bounds of each, and libass's warnings. */
async function drawProofs(
  workshop: Workshop,
  lines: readonly Lettering[],
  size: Size,
): Promise<string> {
  const inTurn = lines.map((line, n) => ({ ...line, start: n * 1000, end: n * 1000 + 500 }));
  await writeLettering(workshop, inTurn, size, { BorderStyle: 3, OutlineColour: WHITE });
  const blank = `color=black:${size.width}x${size.height}:1:${lines.length}`;
  const graph = `${blank},ass=${LETTERING_FILE},bbox=min_val=64,metadata=mode=print:file=-`;
  return workshop.ffmpeg(['-loglevel', 'warning', '-filter_complex', graph, '-f', 'null', '-']);
}
