import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { type Caller, FileTransfers, Refusal, type TaskContext } from 'errand-a2a';
import { tokenOf } from '../../shared/link-token.js';
import { Ffmpeg, type Workshop } from '../ffmpeg/ffmpeg.js';
import { MediaLibrary } from './media-library.js';
import { Projects } from './projects.service.js';

/** Stands for the id of the account's sample project. */
export const SAMPLE = 'sample';

const CLIP = 'sample.mp4';
const SUBTITLES = 'sample.en.srt';
const CUES = [0, 3, 6].map(
  (second, index) =>
    `${index + 1}\n00:00:0${second},000 --> 00:00:0${second + 1},000\nTone ${index + 1}\n`,
);

/** Three tones with silences between them, so that a first brief has something to edit. */
@Injectable()
export class SampleProject {
  constructor(
    private readonly projects: Projects,
    private readonly library: MediaLibrary,
    private readonly transfers: FileTransfers,
    private readonly ffmpeg: Ffmpeg,
  ) {}

  /** It is known before the project exists, because a task's context is its project's id. */
  idFor({ accountId }: Caller): string {
    return `prj_${hash('sha256', `${SAMPLE} ${accountId}`).slice(0, 32)}`;
  }

  /**
   * Makes whatever of it is missing, with the link that `admit`, which may write nothing, has
   * promised. Gives the reason if this server cannot make its media.
   */
  ensure(task: TaskContext): Promise<string | null> {
    const { caller, contextId: id } = task;
    const linkToken = tokenOf(task.metadata.editorUrl as string);
    const add = async (name: string, content: string | Buffer): Promise<unknown> =>
      this.library.add(caller, await this.transfers.store(name, content), { projectId: id });
    return task.step('make the sample', async ({ signal }) => {
      const project =
        (await this.projects.find(caller, id)) ??
        (await this.projects.create(caller, 'Sample project', { id, linkToken }));
      const names = (await this.projects.withMedia(project)).media.map(({ name }) => name);
      try {
        if (!names.includes(CLIP)) await add(CLIP, await this.ffmpeg.run('inspect', clip, signal));
        if (!names.includes(SUBTITLES)) await add(SUBTITLES, CUES.join('\n'));
        return null;
      } catch (error) {
        if (error instanceof Refusal) return error.message;
        throw error;
      }
    });
  }
}

async function clip(workshop: Workshop): Promise<Buffer> {
  await workshop.ffmpeg([
    ...['-f', 'lavfi', '-i', 'testsrc2=s=640x360:d=8'],
    ...['-f', 'lavfi', '-i', "aevalsrc='0.5*sin(880*PI*t)*lt(mod(t,3),1)':d=8"],
    ...['-preset', 'ultrafast', CLIP],
  ]);
  return readFile(workshop.pathOf(CLIP));
}
