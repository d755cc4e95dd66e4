import { execFile, type ExecFileException } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Refusal } from 'errand-a2a';
import pLimit, { type LimitFunction } from 'p-limit';
import { VideoSettings } from '../video-settings.js';

/** Containers that hold their own media. A playlist could name another file or a URL. */
const CONTAINERS = 'mov,matroska,avi,mp3,aac,wav,flac,ogg';
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const INSPECT_LIMIT_SECONDS = 60;

export const SAMPLE_RATE = 48_000;
/** Starts the sound at zero and fills its gaps, so that counting samples tells the time. */
export const STEADY_SOUND = `aresample=${SAMPLE_RATE}:async=1:first_pts=0`;

/** Each kind of work has its own queue, so an upload never waits for a render. */
type Purpose = 'inspect' | 'listen' | 'render';

/** A scratch folder, and the programs, which run in it. */
export interface Workshop {
  /** Aborted when the job is called off or its time is up. */
  readonly signal: AbortSignal;
  pathOf(name: string): string;
  /** Gives its output, and then its log. */
  ffmpeg(args: readonly string[]): Promise<string>;
  ffprobe(args: readonly string[]): Promise<string>;
}

/** The arguments that open an uploaded file. Nothing else may be used to open one. */
export function upload(path: string): string[] {
  const limits = ['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS];
  return [...limits, '-i', `file:${resolve(path)}`];
}

/** Runs ffmpeg's programs: a few jobs at a time, each within a time limit, and never by a shell. */
@Injectable()
export class Ffmpeg {
  private readonly queues: Record<Purpose, LimitFunction>;

  constructor(private readonly settings: VideoSettings) {
    const queue = (): LimitFunction => pLimit(settings.VIDEO_CONCURRENCY);
    this.queues = { inspect: queue(), listen: queue(), render: queue() };
  }

  run<T>(
    purpose: Purpose,
    job: (workshop: Workshop) => Promise<T>,
    calledOff?: AbortSignal,
  ): Promise<T> {
    const { VIDEO_FFMPEG, VIDEO_FFPROBE, VIDEO_TIME_LIMIT_SECONDS } = this.settings;
    const seconds = purpose === 'inspect' ? INSPECT_LIMIT_SECONDS : VIDEO_TIME_LIMIT_SECONDS;
    return this.queues[purpose](async () => {
      calledOff?.throwIfAborted();
      const timeUp = AbortSignal.timeout(Math.ceil(seconds * 1000));
      const signal = AbortSignal.any(calledOff ? [calledOff, timeUp] : [timeUp]);
      const folder = await mkdtemp(join(tmpdir(), 'errand-video-'));
      try {
        return await job({
          signal,
          pathOf: (name) => join(folder, name),
          ffmpeg: async (args) =>
            (await execute(VIDEO_FFMPEG, ['-nostdin', '-y', ...args], folder, signal)).join('\n'),
          ffprobe: async (args) => (await execute(VIDEO_FFPROBE, args, folder, signal))[0],
        });
      } catch (cause) {
        if (!timeUp.aborted) throw cause;
        const message = `ffmpeg did not finish within its time limit of ${seconds} s.`;
        throw new Refusal('FFMPEG_TIME_LIMIT', message, { httpStatus: 422, cause });
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    });
  }
}

async function execute(
  program: string,
  args: readonly string[],
  cwd: string,
  signal: AbortSignal,
): Promise<[output: string, log: string]> {
  signal.throwIfAborted();
  const options = { cwd, maxBuffer: MAX_OUTPUT_BYTES };
  const running = promisify(execFile)(program, ['-loglevel', 'error', ...args], options);
  // Given the signal, execFile would send SIGTERM, which a stuck ffmpeg ignores.
  const kill = (): boolean => running.child.kill('SIGKILL');
  signal.addEventListener('abort', kill);
  try {
    const { stdout, stderr } = await running;
    return [stdout, stderr];
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error as ExecFileException);
  } finally {
    signal.removeEventListener('abort', kill);
  }
}

/** ffmpeg's own words name paths on the server, so they go only to the log. */
function explain(cause: ExecFileException): Error {
  if (cause.code === 'ENOENT') {
    const message =
      'This server has no ffmpeg. Install it with "apt install ffmpeg" or "brew install ffmpeg", ' +
      'or set VIDEO_FFMPEG and VIDEO_FFPROBE to its programs.';
    return new Refusal('FFMPEG_MISSING', message, { httpStatus: 503, cause });
  }
  if (typeof cause.code !== 'number') return cause;
  const message =
    'ffmpeg could not read the media. It may be damaged. Video must be MP4, MOV, WebM, MKV or AVI, ' +
    'and audio MP3, M4A, AAC, WAV, FLAC or Ogg.';
  return new Refusal('UNREADABLE_MEDIA', message, { httpStatus: 422, cause });
}
