import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import {
  BlobStore,
  Database,
  formatBytes,
  invalidParams,
  MissingPackageError,
  newId,
  Refusal,
  type Caller,
  type StoredFile,
} from 'errand-a2a';
import { z } from 'zod';
import { readSubtitles } from '../captions/read-subtitles.js';
import { Ffmpeg } from '../ffmpeg/ffmpeg.js';
import { inspect } from '../ffmpeg/inspect.js';
import { append } from '../timeline/timeline.js';
import { type Contents, Media } from '../video.entities.js';
import { type MediaView, toMediaView } from './project.views.js';
import { Projects } from './projects.service.js';

const MAX_FILES = 100;
const MAX_SUBTITLE_BYTES = 2 * 1024 * 1024;
const MAX_HOURS = 4;

export const destination = z.object({
  projectId: z.string().optional().describe('Required, here or as a field of the form.'),
  name: z.string().optional().describe('Required when the body is the bare file.'),
  encoding: z.string().max(40).optional().describe('Of a subtitle file. The default is utf-8.'),
});
export type Destination = z.output<typeof destination>;

/** Checks uploaded files, and adds them to projects. */
@Injectable()
export class MediaLibrary {
  constructor(
    private readonly database: Database,
    private readonly projects: Projects,
    private readonly blobs: BlobStore,
    private readonly ffmpeg: Ffmpeg,
  ) {}

  /** A recording also goes to the end of the timeline. A file that is refused is removed. */
  async add(caller: Caller, file: StoredFile, given: Destination): Promise<MediaView> {
    const { projectId, encoding } = given;
    try {
      if (!projectId) throw invalidParams({ field: 'projectId', description: 'is required' });
      await this.projects.get(caller, projectId);
      const contents = await this.examine(file, encoding);
      return toMediaView(await this.record(caller, projectId, file, contents));
    } catch (error) {
      await this.blobs.remove(file.key);
      if (!(error instanceof MissingPackageError)) throw error;
      throw new Refusal('PACKAGE_MISSING', error.message, { httpStatus: 503 });
    }
  }

  private async examine(
    { key, size, mediaType }: StoredFile,
    encoding?: string,
  ): Promise<Contents> {
    if (!/^text\/|subrip/.test(mediaType)) {
      return this.blobs.withLocalFile(key, (path) =>
        this.ffmpeg.run('inspect', (workshop) => inspect(workshop, path)),
      );
    }
    if (size > MAX_SUBTITLE_BYTES) {
      throw overLimit(`A subtitle file may have up to ${formatBytes(MAX_SUBTITLE_BYTES)}.`);
    }
    const cues = await readSubtitles(await buffer(await this.blobs.open(key)), encoding);
    return { kind: 'subtitles', duration: 0, hasSound: false, picture: null, cues };
  }

  private record(caller: Caller, id: string, file: StoredFile, contents: Contents): Promise<Media> {
    return this.database.ormTransaction(async (manager) => {
      const project = await this.projects.get(caller, id, manager);
      const others = await manager.find(Media, {
        select: { id: true, duration: true },
        where: { projectId: id },
      });
      const total = others.reduce((sum, { duration }) => sum + duration, contents.duration);
      if (others.length >= MAX_FILES || total > MAX_HOURS * 3_600_000) {
        throw overLimit(`A project holds up to ${MAX_FILES} files and ${MAX_HOURS} hours.`);
      }
      const media: Media = {
        ...contents,
        id: newId('med'),
        projectId: id,
        position: others.length,
        name: file.name,
        blobKey: file.key,
      };
      await manager.insert(Media, media);
      const timeline = append(project.timeline, media);
      if (media.kind !== 'subtitles') await this.projects.revise(manager, project, timeline);
      return media;
    });
  }
}

function overLimit(message: string): Refusal {
  return new Refusal('MEDIA_LIMIT', message, { httpStatus: 422 });
}
