import { chmod, open, readdir } from 'node:fs/promises';
import { join } from 'node:path';

async function flush(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}

/** Makes the names in a folder survive a power cut. Windows has no such call, and needs none. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform !== 'win32') {
    await flush(path, 'r');
  }
}

/** Makes a folder and everything in it private to its owner, and able to survive a power cut. */
export async function secureTree(path: string): Promise<void> {
  for (const entry of await readdir(path, { withFileTypes: true })) {
    const child = join(path, entry.name);
    await chmod(child, entry.isDirectory() ? 0o700 : 0o600);
    await (entry.isDirectory() ? secureTree(child) : flush(child, 'r+'));
  }
  await flushFolder(path);
}
