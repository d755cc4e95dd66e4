export { BlobStore, type StoredBlob, type StoredFile } from './blobs/blob-store.js';
export { formatBytes } from './blobs/byte-size.js';
export { cleanFileName, MAX_NAME_LENGTH, mediaTypeOf, oneLine } from './file-name.js';
export { FilesModule } from './files.module.js';
export { FileTransfers, previewKind } from './transfers/file-transfers.js';
export type { Upload } from './transfers/receive-files.js';
