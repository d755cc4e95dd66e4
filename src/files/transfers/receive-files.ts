import { PassThrough, finished, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import { A2aError, invalidParams, PublicError } from '../../protocol/errors.js';
import type { Request } from 'express';
import type { Put, StoredFile } from '../blobs/blob-store.js';
import { tooLarge } from '../blobs/byte-size.js';
import { cleanFileName, mediaTypeOf } from '../file-name.js';

/** Room for a form's boundaries and text fields, on top of its files. */
const FORM_OVERHEAD = 256 * 1024;

/** The limits of one upload. */
export interface UploadLimits {
  /** For all of its files together. */
  readonly maxBytes: number;
  /** The default is 100. */
  readonly maxFiles?: number;
}

/** What one request brought: at least one file, and a form's text fields. */
export interface Upload {
  readonly files: [StoredFile, ...StoredFile[]];
  readonly fields: Readonly<Record<string, string>>;
}

type Store = (bytes: Readable, name: string, declaredType?: string) => Promise<StoredFile>;

function isForm({ headers }: Request): boolean {
  return /^multipart\/form-data/i.test(headers['content-type'] ?? '');
}

/** The least that a request's files will take, going by its headers. */
export function announcedBytes(request: Request): number {
  const length = Number(request.headers['content-length'] ?? 0);
  return Math.max(0, length - (isForm(request) ? FORM_OVERHEAD : 0));
}

/** It settles only once all of its puts have. */
export async function receiveFiles(
  put: Put,
  request: Request,
  { maxBytes, maxFiles = 100 }: UploadLimits,
): Promise<Upload> {
  const multipart = isForm(request);
  const body = limitedBody(request, maxBytes, multipart ? FORM_OVERHEAD : 0);
  const puts: Promise<StoredFile>[] = [];
  const store: Store = (bytes, given, declaredType) => {
    const name = cleanFileName(given);
    const mediaType = mediaTypeOf(name, declaredType);
    // One file at a time, or a slow store would have a part of each of them in memory.
    const stored = Promise.resolve(puts.at(-1))
      .then(() => put(bytes, maxBytes))
      .then((blob) => ({ ...blob, name, mediaType }));
    puts.push(stored);
    return stored;
  };
  try {
    const fields = await (multipart
      ? readForm(request, body, store, maxFiles)
      : readRaw(request, body, store));
    const [first, ...rest] = await Promise.all(puts);
    if (!first) throw invalidParams({ field: 'file', description: 'the form holds no file' });
    if (rest.reduce((sum, { size }) => sum + size, first.size) > maxBytes) throw tooLarge(maxBytes);
    return { files: [first, ...rest], fields };
  } catch (error) {
    // The rest is read and dropped, because a client that is still sending reads no answer.
    request.unpipe(body).resume();
    await Promise.allSettled(puts);
    throw error;
  }
}

/** The body as a stream of its own, which can fail without taking the connection with it. */
function limitedBody(request: Request, maxBytes: number, overhead: number): PassThrough {
  if (Number(request.headers['content-length']) > maxBytes + overhead) throw tooLarge(maxBytes);
  if (request.readableEnded || !/^(identity)?$/i.test(request.headers['content-encoding'] ?? '')) {
    const advice = 'Send files as multipart/form-data, with no Content-Encoding.';
    throw new A2aError('CONTENT_TYPE_NOT_SUPPORTED', advice);
  }
  let left = maxBytes + overhead;
  const body = new PassThrough({
    transform(chunk: Buffer, _encoding, done): void {
      left -= chunk.length;
      done(left < 0 ? tooLarge(maxBytes) : null, chunk);
    },
  });
  finished(request, (error) => error && body.destroy(unreadable(error)));
  return request.pipe(body.on('error', leaveToReader));
}

async function readRaw(request: Request, body: Readable, store: Store): Promise<Upload['fields']> {
  const { name } = request.query;
  if (typeof name !== 'string' || name === '') {
    const description = 'give the file a name with ?name=, or send multipart/form-data';
    throw invalidParams({ field: 'name', description });
  }
  // curl and others declare this of any body that they are given no type for.
  const declared = request.is('urlencoded') ? undefined : request.headers['content-type'];
  await store(body, name, declared);
  return {};
}

async function readForm(
  { headers }: Request,
  body: Readable,
  store: Store,
  maxFiles: number,
): Promise<Upload['fields']> {
  const fields = new Map<string, string>();
  let storeFailure: Error | undefined;
  try {
    const limits = { files: maxFiles, fieldSize: FORM_OVERHEAD, fields: 100 };
    const form = busboy({ headers, limits, defParamCharset: 'utf8' });
    const refuse = (reason: string): void => void body.destroy(unreadable(new Error(reason)));
    form.on('filesLimit', () => refuse(`one upload takes at most ${maxFiles} file(s)`));
    form.on('fieldsLimit', () => refuse('it has too many fields'));
    form.on('field', (name, value, { valueTruncated }) => {
      if (valueTruncated) refuse('a text field is too long');
      fields.set(name, value);
    });
    form.on('file', (_field, bytes, { filename, mimeType }) => {
      bytes.on('error', leaveToReader);
      // A browser sends a nameless part for a file input that was left empty.
      if (!filename) return void bytes.resume();
      store(bytes, unescapeName(filename), mimeType).catch((error: Error) => {
        if (!form.destroyed) form.destroy((storeFailure = error));
      });
    });
    await pipeline(body, form);
  } catch (error) {
    throw storeFailure ?? unreadable(error as Error);
  }
  return Object.fromEntries(fields);
}

/** Browsers and curl write a quotation mark in a file's name as %22. */
function unescapeName(filename: string): string {
  return filename.replaceAll('%22', '"');
}

function unreadable(cause: Error): PublicError {
  if (cause instanceof PublicError) return cause;
  const message = `The upload cannot be used: ${cause.message}. Nothing was kept.`;
  return new A2aError('INVALID_REQUEST', message);
}

/** A stream can fail before the store begins to read it. The store then meets the error itself. */
function leaveToReader(): void {}
