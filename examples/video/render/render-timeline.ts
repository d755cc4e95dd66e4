import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { BlobStore, StoredBlob } from 'errand-a2a';
import { coloursOf, HD_COLOURS } from '../ffmpeg/inspect.js';
import type { Workshop } from '../ffmpeg/ffmpeg.js';
import { Playback } from '../timeline/playback.js';
import { recordingsIn } from '../timeline/timeline.js';
import type { Footage } from '../video.entities.js';
import { canvasFor } from './canvas.js';
import { fitLettering } from './fit-lettering.js';
import { writeLettering, type Lettering } from './lettering.js';
import { passArguments, planPasses } from './passes.js';

/** Renders a timeline in passes, joins them, and stores the MP4. */
export async function renderTimeline(
  workshop: Workshop,
  blobs: BlobStore,
  { timeline, media }: Footage,
): Promise<StoredBlob> {
  const sources = recordingsIn(timeline, media);
  const first = sources.find(({ picture }) => picture);
  const colours = first
    ? await blobs.withLocalFile(first.blobKey, (path) => coloursOf(workshop, path, first.picture))
    : HD_COLOURS;
  const canvas = { ...canvasFor(timeline.frame, first?.picture), colours };
  const playback = new Playback(timeline);
  const passes = planPasses(playback.clips, canvas);
  const { style = 'plain', size = 0 } = timeline.captions ?? {};
  const lines: Lettering[] = [
    ...playback.captions().map((cue) => ({ ...cue, style, scale: 1.25 ** size })),
    ...playback.titles().map((cue) => ({ ...cue, style: 'title' as const })),
  ];
  await writeLettering(workshop, await fitLettering(workshop, lines, canvas), canvas);

  const playlist: string[] = [];
  for (const source of sources) {
    await blobs.withLocalFile(source.blobKey, async (path) => {
      const colours = await coloursOf(workshop, path, source.picture);
      for (const pass of passes.filter(({ mediaId }) => mediaId === source.id)) {
        const name = `pass-${playlist.length}.mov`;
        const seconds = (pass.frames.end - pass.frames.start) / canvas.frameRate;
        await workshop.ffmpeg([...passArguments(pass, canvas, { ...source, path, colours }), name]);
        playlist.push(`file ${name}\nduration ${seconds.toFixed(6)}\n`);
      }
    });
  }
  await writeFile(workshop.pathOf('passes.txt'), playlist.join(''));
  // The sound is compressed only now, in one piece: AAC would leave a gap at each join.
  // At a higher rate the encoder tries each frame again to fill it, and takes up to thrice as long.
  await workshop.ffmpeg([
    ...['-protocol_whitelist', 'file', '-f', 'concat', '-i', 'passes.txt'],
    ...['-c:v', 'copy', '-c:a', 'aac', '-aac_coder', 'fast', '-b:a', '128k'],
    ...['-movflags', '+faststart', 'video.mp4'],
  ]);
  return blobs.put(createReadStream(workshop.pathOf('video.mp4')), { maxBytes: Infinity });
}
