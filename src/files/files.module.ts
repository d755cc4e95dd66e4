import { resolve } from 'node:path';
import { Module } from '@nestjs/common';
import { FileSettings } from '../config/settings.js';
import { AccountFiles } from './account-files.js';
import { BlobBackend } from './blobs/blob-backend.js';
import { BlobStore } from './blobs/blob-store.js';
import { FolderBackend } from './blobs/folder-backend.js';
import { LooseBlobs } from './blobs/loose-blobs.js';
import { S3Backend } from './blobs/s3-backend.js';
import { FileLinks } from './file-links.js';
import { FileQuota } from './file-quota.js';
import { RemoteFiles } from './remote-files.js';
import { FileTransfers } from './transfers/file-transfers.js';

async function openBackend(settings: FileSettings): Promise<BlobBackend> {
  const { blobS3, blobDir, dataDir, databaseUrl } = settings;
  if (blobS3?.bucket) {
    return S3Backend.connect({ ...blobS3, bucket: blobS3.bucket });
  }
  const folder = blobDir ? resolve(blobDir) : resolve(dataDir, 'blobs');
  const backend = new FolderBackend(folder, Boolean(blobDir) || !databaseUrl);
  await backend.sweep();
  return backend;
}

const EXPORTED = [BlobStore, FileTransfers, AccountFiles, FileLinks, RemoteFiles];

/** Stored files, on disk or in S3. Import it to keep bytes of your own in the same place. */
@Module({
  providers: [
    { provide: BlobBackend, inject: [FileSettings], useFactory: openBackend },
    LooseBlobs,
    FileQuota,
    ...EXPORTED,
  ],
  exports: [BlobBackend, ...EXPORTED],
})
export class FilesModule {}
