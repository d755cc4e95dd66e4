import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { ByteRange } from '../blobs/blob-backend.js';
import { BlobStore, type StoredFile } from '../blobs/blob-store.js';
import { cleanFileName, mediaTypeOf } from '../file-name.js';
import { receiveFiles, type Upload, type UploadLimits } from './receive-files.js';

const PLAYABLE = /^(?:(image)\/(?:png|jpeg|gif|webp|avif)|(video|audio)\/[\w.-]+)$/;

/** Types that no browser runs as a script, a style sheet or a page when it is told not to guess. */
const INERT =
  /^(?:text\/(?:plain|csv|markdown)|application\/(?:pdf|json|zip|gzip|msword|vnd\.(?:openxmlformats|oasis|ms-)[\w.-]+))$/;

/** The options of `sendFile`. */
export interface SendOptions {
  /** Has the browser save a file that it would otherwise show. */
  readonly download?: boolean;
  /** Names the type of a document or an archive too, for programs that go by it. */
  readonly typed?: boolean;
}

/** The kind of element that can show this media type without running any of it. */
export function previewKind(mediaType: string): 'image' | 'video' | 'audio' | undefined {
  const match = PLAYABLE.exec(mediaType);
  return (match?.[1] ?? match?.[2]) as 'image' | 'video' | 'audio' | undefined;
}

/** Moves files between HTTP and the blob store. */
@Injectable()
export class FileTransfers {
  constructor(private readonly blobs: BlobStore) {}

  /**
   * Stores a multipart form's files, or a raw body named by `?name=`: all of them or none. The route
   * needs `@StreamedBody()`. Call {@link discard} if the files cannot then be recorded.
   */
  receiveFiles(request: Request, limits: UploadLimits): Promise<Upload> {
    return this.blobs.putAll((put) => receiveFiles(put, request, limits));
  }

  /** Stores content that came some other way, under a safe name and with the type of that name. */
  async store(given: string, content: string | Uint8Array): Promise<StoredFile> {
    const name = cleanFileName(given);
    const blob = await this.blobs.put(Readable.from([Buffer.from(content)]), {
      maxBytes: Infinity,
    });
    return { ...blob, name, mediaType: mediaTypeOf(name) };
  }

  /** Removes files that were received and are not wanted after all. */
  async discard(files: readonly StoredFile[]): Promise<void> {
    await Promise.allSettled(files.map(({ key }) => this.blobs.remove(key)));
  }

  /** Answers with a file, or with the range asked for. It can never run as one of our pages. */
  async sendFile(
    request: Request,
    response: Response,
    file: StoredFile,
    options?: SendOptions,
  ): Promise<void> {
    const etag = `"${file.key}"`;
    const range = rangeOf(request, file.size, etag);
    if (range === 'unsatisfiable') {
      response.status(416).set('Content-Range', `bytes */${file.size}`).end();
      return;
    }
    const bytes = request.method === 'HEAD' ? undefined : await this.blobs.open(file.key, range);

    const playable = previewKind(file.mediaType) !== undefined;
    response.attachment(file.name);
    if (playable && !options?.download) {
      const disposition = String(response.get('Content-Disposition'));
      response.set('Content-Disposition', disposition.replace('attachment', 'inline'));
    }
    // With its own type, an uploaded script or style sheet would count as ours on our pages.
    const harmless = playable || (options?.typed && INERT.test(file.mediaType));
    response.setHeader('Content-Type', harmless ? file.mediaType : 'application/octet-stream');
    response.set({
      'Content-Security-Policy': "sandbox allow-same-origin; default-src 'none'; media-src 'self'",
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': 'private, no-store',
      'Accept-Ranges': 'bytes',
      'Content-Length': String(range ? range.end - range.start + 1 : file.size),
      ETag: etag,
    });
    if (range) {
      response.status(206).set('Content-Range', `bytes ${range.start}-${range.end}/${file.size}`);
    }
    if (!bytes) {
      response.end();
      return;
    }
    await pipeline(bytes, response).catch((error: NodeJS.ErrnoException) => {
      // Players hang up whenever they seek.
      if (!/^ERR_STREAM_(PREMATURE_CLOSE|UNABLE_TO_PIPE)$/.test(error.code ?? '')) throw error;
    });
  }
}

/** Several ranges, a malformed one, or one for other content all get the whole file. */
function rangeOf(
  request: Request,
  size: number,
  etag: string,
): ByteRange | 'unsatisfiable' | undefined {
  if ((request.get('If-Range') ?? etag) !== etag) return undefined;
  const ranges = request.range(size, { combine: true });
  if (ranges === -1) return 'unsatisfiable';
  const single = typeof ranges === 'object' && ranges.type === 'bytes' && ranges.length === 1;
  return single ? ranges[0] : undefined;
}
