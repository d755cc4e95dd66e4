import { Injectable } from '@nestjs/common';
import { BlobStore, Refusal, type SettleContext } from 'errand-a2a';
import { subtitlesFor, takesUnlabelled } from '../captions/subtitles-for.js';
import { PIECE_MS, transcribe } from '../captions/transcribe.js';
import { Ffmpeg, type Workshop } from '../ffmpeg/ffmpeg.js';
import { findSilences } from '../ffmpeg/find-silences.js';
import { Projects } from '../projects/projects.service.js';
import { undrawable } from '../render/fit-lettering.js';
import { recordingsIn, type Cue, type Span } from '../timeline/timeline.js';
import { VideoSettings } from '../video-settings.js';
import { type Footage, Media } from '../video.entities.js';
import type { Command, CommandOf, Findings } from './commands.js';

const PAUSE_SECONDS = { usual: 0.5, min: 0.3, max: 600 };
/** Endpoints refuse a piece that is too short to hold a word. */
const SHORTEST_PIECE_MS = 200;
const HIDDEN = 'Music, or noise that is nearly as loud as the speech, hides pauses.';
const AS_BOXES =
  'which will show as boxes until one is installed, ' +
  'as by "apt install fonts-noto-core fonts-noto-cjk".';

type Stored = Pick<Media, 'id' | 'blobKey' | 'duration'>;
type Job<T> = (workshop: Workshop, path: string) => Promise<T>;

/** Does the slow part of a command, in steps of its own, since no transaction may wait for it. */
@Injectable()
export class Listener {
  constructor(
    private readonly projects: Projects,
    private readonly blobs: BlobStore,
    private readonly ffmpeg: Ffmpeg,
    private readonly settings: VideoSettings,
  ) {}

  /** A refusal fails only its command. An outage is thrown on, so that the task is tried again. */
  async prepare(task: SettleContext, command: Command): Promise<Findings> {
    const read = (): Promise<Footage> => this.projects.ofTask(task);
    try {
      if (command.command === 'cut_silences') {
        return await task.step('listen', async ({ signal }) =>
          this.silences(command, await read(), signal),
        );
      }
      if (command.command === 'add_title') return await this.checkFonts(task, () => command.text);
      if (command.command !== 'add_captions') return {};

      const { wordless = [] } = await task.step('listen', async () => ({
        wordless: this.wordless(command, await read()),
      }));
      for (const recording of wordless) await this.transcribe(task, recording);
      return await this.checkFonts(task, async () => wordsFor(command, await read()));
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  }

  private async silences(
    { minSeconds: pause = PAUSE_SECONDS.usual }: CommandOf<'cut_silences'>,
    { timeline, media }: Footage,
    signal: AbortSignal,
  ): Promise<Findings> {
    const { min, max } = PAUSE_SECONDS;
    if (pause < min || pause > max) return { problem: `a pause is ${min} to ${max} seconds long` };
    const silences: Record<string, Span[]> = {};
    const unbroken: string[] = [];
    for (const recording of recordingsIn(timeline, media).filter(({ hasSound }) => hasSound)) {
      const { id, name, duration } = recording;
      silences[id] = await this.listen(recording, signal, (workshop, path) =>
        findSilences(workshop, { path, duration }, pause),
      );
      if (silences[id].length === 0) unbroken.push(name);
    }
    if (unbroken.length === 0) return { silences };
    const why = `I found no pause of ${pause} s or more in ${unbroken.join(', ')}. ${HIDDEN}`;
    return Object.values(silences).flat().length > 0 ? { silences, caveat: why } : { problem: why };
  }

  private wordless(command: CommandOf<'add_captions'>, { timeline, media }: Footage): Stored[] {
    const hasWords = command.file || (command.restyle && timeline.captions);
    if (!this.settings.VIDEO_TRANSCRIPTION_URL || hasWords || !takesUnlabelled(command)) return [];
    return recordingsIn(timeline, media)
      .filter((each) => each.hasSound && !each.cues && !subtitlesFor(each, media, command))
      .map(({ id, blobKey, duration }) => ({ id, blobKey, duration }));
  }

  /** Each piece is a step, and the recording keeps the transcript, so each is paid for once. */
  private async transcribe(task: SettleContext, recording: Stored): Promise<void> {
    const cues: Cue[] = [];
    for (let offset = 0; offset + SHORTEST_PIECE_MS < recording.duration; offset += PIECE_MS) {
      const job: Job<Cue[]> = (workshop, path) =>
        transcribe(workshop, { path, offset }, this.settings);
      cues.push(
        ...(await task.step('transcribe', ({ signal }) => this.listen(recording, signal, job))),
      );
    }
    await task.transact('keep the transcript', async (manager) => {
      await manager.update(Media, recording.id, { cues });
    });
  }

  private async checkFonts(
    task: SettleContext,
    read: () => string | Promise<string>,
  ): Promise<Findings> {
    if (!(await task.patched('font check'))) return {};
    const lacking = await task.step('check the fonts', async ({ signal }) => {
      const rare = (await read()).replace(/\p{ASCII}/gu, '');
      return rare && this.ffmpeg.run('inspect', (workshop) => undrawable(workshop, rare), signal);
    });
    return lacking ? { caveat: `This server has no font for "${lacking}", ${AS_BOXES}` } : {};
  }

  private listen<T>({ blobKey }: Stored, signal: AbortSignal, job: Job<T>): Promise<T> {
    const withFile = (workshop: Workshop): Promise<T> =>
      this.blobs.withLocalFile(blobKey, (path) => job(workshop, path));
    return this.ffmpeg.run('listen', withFile, signal);
  }
}

function wordsFor(command: CommandOf<'add_captions'>, { timeline, media }: Footage): string {
  const kept = command.restyle && timeline.captions?.cues;
  const recordings = media.filter(({ kind }) => kind !== 'subtitles');
  const cues = kept
    ? Object.values(kept).flat()
    : recordings.flatMap((each) => (subtitlesFor(each, media, command) ?? each).cues ?? []);
  return cues.map(({ text }) => text).join('');
}
