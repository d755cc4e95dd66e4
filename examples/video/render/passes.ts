import type { Colours } from '../ffmpeg/inspect.js';
import { SAMPLE_RATE, STEADY_SOUND, upload } from '../ffmpeg/ffmpeg.js';
import type { PlacedClip } from '../timeline/playback.js';
import { playAlike } from '../timeline/spans.js';
import { TICK, type Span } from '../timeline/timeline.js';
import type { Contents, Picture } from '../video.entities.js';
import { scaledFor, type Canvas } from './canvas.js';
import { LETTERING_FILE } from './lettering.js';

/** ffmpeg tests each frame against each clip of its pass, so this bound keeps rendering linear. */
const CLIPS_PER_PASS = 40;

/** Clips that one run of ffmpeg renders, reading their recording once from the first to the last. */
export interface Pass extends Pick<PlacedClip, 'mediaId' | 'speed' | 'volume'> {
  /** What is read of the recording. */
  readonly reads: Span;
  /** What is kept of that, counted from its start. */
  readonly keeps: readonly Span[];
  /** Its place in the video. It is in whole frames, so no rounding adds up over the passes. */
  readonly frames: Span;
}

export function planPasses(clips: readonly PlacedClip[], { frameRate }: Canvas): Pass[] {
  const groups: [PlacedClip, ...PlacedClip[]][] = [];
  for (const clip of clips) {
    const group = groups.at(-1);
    if (group && group.length < CLIPS_PER_PASS && playAlike(group[0], clip)) group.push(clip);
    else groups.push([clip]);
  }
  const frameAt = (moment: number): number => Math.round((moment * frameRate) / 1000);
  const passes = groups.map((group): Pass => {
    const [{ mediaId, speed, volume, start: from, plays }] = group;
    const last = group.at(-1)!;
    const reads = { start: from, end: last.end };
    const keeps = group.map(({ start, end }) => ({ start: start - from, end: end - from }));
    const frames = { start: frameAt(plays.start), end: frameAt(last.plays.end) };
    return { mediaId, speed, volume, reads, keeps, frames };
  });
  return passes.filter(({ frames }) => frames.end > frames.start);
}

/** ffmpeg's arguments for a pass, but for the output's name. The filters hold no user's text. */
export function passArguments(
  pass: Pass,
  canvas: Canvas & { colours: Colours },
  { picture, hasSound, path, colours }: Contents & { path: string; colours: Colours },
): string[] {
  const { reads, frames } = pass;
  const { width, height, frameRate } = canvas;
  const samplesAt = (frame: number): number => Math.round((frame * SAMPLE_RATE) / frameRate);
  const samples = samplesAt(frames.end) - samplesAt(frames.start);

  // Both tracks are laid over blanks of the exact length, whatever the recording turns out to hold.
  const toLength = `trim=end_frame=${frames.end - frames.start}`;
  const tagged = `format=yuv420p,setparams=${canvas.colours.tags}`;
  const blank = `color=black:${width}x${height}:${frameRate},${toLength},${tagged}`;
  const recoloured = `in_color_matrix=${colours.matrix}:out_color_matrix=${canvas.colours.matrix}`;
  const shown = picture
    ? `${pictureFilters(pass, canvas, picture)}:${recoloured}:out_range=tv,setsar=1,` +
      `${tagged}[picture];${blank}[blank];[blank][picture]overlay=(W-w)/2:(H-h)/2,${toLength}`
    : blank;
  const heard = hasSound ? soundFilters(pass) : `anullsrc=stereo:${SAMPLE_RATE}`;
  // The lettering is timed against the whole video, so the pass moves to its place to get it.
  const inPlace = `setpts=PTS+round(${frames.start}/${frameRate}/TB)`;
  const graph = [
    `${shown},${inPlace},ass=${LETTERING_FILE},setpts=PTS-STARTPTS[video]`,
    `${heard},apad,atrim=end_sample=${samples},asetpts=N/SR/TB[audio]`,
  ];
  return [
    // The frames before the start are read too: a still screen may have none after it for long.
    ...['-noaccurate_seek', '-ss', `${reads.start}ms`, ...upload(path)],
    ...['-filter_complex', graph.join(';'), '-map', '[video]', '-map', '[audio]'],
    ...['-r', `${frameRate}`, '-c:v', 'libx264', '-preset', 'veryfast', '-crf', '21'],
    ...['-c:a', 'pcm_s16le', '-map_metadata', '-1', '-map_chapters', '-1'],
  ];
}

/** It ends with `scale`, which takes more options. */
function pictureFilters({ reads, keeps, speed }: Pass, canvas: Canvas, picture: Picture): string {
  const kept = keeps.map(({ start, end }) => `gte(t,${start / 1000})*lt(t,${end / 1000})`);
  const played = keeps.map(({ start, end }) => `clip(T-${start / 1000},0,${(end - start) / 1000})`);
  const { width, height } = scaledFor(canvas, picture);
  return [
    `[0:${picture.stream}]fps=${picture.frameRate}:start_time=0`,
    `trim=end=${reads.end - reads.start}ms`,
    `select='${kept.join('+')}'`,
    'settb=AVTB',
    `setpts='(${played.join('+')})/${speed}/TB'`,
    `fps=${canvas.frameRate}:eof_action=pass`,
    `scale=${width}:${height}`,
  ].join(',');
}

function soundFilters({ reads, keeps, speed, volume }: Pass): string {
  const kept = keeps.map(({ start, end }) => `between(n,${start / TICK},${end / TICK - 1})`);
  // atempo goes no lower than 0.5, so a slower speed takes two.
  const tempos = speed < 0.5 ? [0.5, speed * 2] : [speed];
  return [
    `[0:a:0]atrim=start=0:end=${reads.end - reads.start}ms`,
    STEADY_SOUND,
    'aformat=channel_layouts=stereo',
    `asetnsamples=${(SAMPLE_RATE * TICK) / 1000}`,
    `aselect='${kept.join('+')}'`,
    'asetpts=N/SR/TB',
    ...tempos.filter((tempo) => tempo !== 1).map((tempo) => `atempo=${tempo}`),
    `volume=${volume}`,
  ].join(',');
}
