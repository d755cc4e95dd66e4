import { openAsBlob } from 'node:fs';
import { Refusal } from 'errand-a2a';
import * as undici from 'undici';
import { z } from 'zod';
import { STEADY_SOUND, upload, type Workshop } from '../ffmpeg/ffmpeg.js';
import type { Cue } from '../timeline/timeline.js';
import type { VideoSettings } from '../video-settings.js';

/** 19 MB of sound, which is under the 25 MB that such endpoints usually take. */
export const PIECE_MS = 600_000;

/** The 4xx statuses that another try can get past. */
const PASSING = [408, 409, 425, 429];

const moment = z.number().transform((seconds) => Math.round(seconds * 1000));
const transcriptSchema = z.object({
  segments: z.array(z.object({ start: moment, end: moment, text: z.string().trim() })),
});

/** By default fetch gives up after 300 s, and an endpoint with no GPU takes longer. */
const dispatcher = new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** The words in the piece of a recording that starts at `offset`, by an OpenAI-compatible endpoint. */
export async function transcribe(
  workshop: Workshop,
  { path, offset }: { path: string; offset: number },
  settings: VideoSettings,
): Promise<Cue[]> {
  const piece = ['-ss', `${offset}ms`, '-t', `${PIECE_MS}ms`, ...upload(path)];
  const speech = ['-map', '0:a:0', '-af', STEADY_SOUND, '-ac', '1', '-ar', '16000'];
  await workshop.ffmpeg([...piece, ...speech, 'speech.wav']);
  const sound = await openAsBlob(workshop.pathOf('speech.wav'), { type: 'audio/wav' });
  return (await ask(settings, sound, workshop.signal))
    .filter(({ start, end, text }) => text !== '' && end > start)
    .map(({ start, end, text }) => ({ start: offset + start, end: offset + end, text }));
}

/** A `Refusal` is final. Errand tries any other error again, going by its status and headers. */
async function ask(settings: VideoSettings, sound: Blob, signal: AbortSignal): Promise<Cue[]> {
  const { VIDEO_TRANSCRIPTION_URL: url = '', VIDEO_TRANSCRIPTION_API_KEY: key } = settings;
  const body = new undici.FormData();
  body.set('file', sound, 'speech.wav');
  body.set('model', settings.VIDEO_TRANSCRIPTION_MODEL);
  body.set('response_format', 'verbose_json');
  const headers = key ? { authorization: `Bearer ${key}` } : undefined;

  const response = await undici.fetch(url, { method: 'POST', headers, body, signal, dispatcher });
  const { ok, status } = response;
  const answer: unknown = await response.json().catch((error: Error) => {
    if (error.name !== 'SyntaxError') throw error;
  });
  const transcript = transcriptSchema.safeParse(answer);
  if (ok && transcript.success) return transcript.data.segments;
  const fault = ok ? 'gave no timed segments' : `answered with status ${status}`;
  const message = `The transcription endpoint ${fault}.`;
  throw status < 500 && !PASSING.includes(status)
    ? new Refusal('TRANSCRIPTION_FAILED', message)
    : Object.assign(new Error(message), { status, headers: response.headers });
}
