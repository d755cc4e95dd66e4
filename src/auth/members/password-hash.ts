import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { invalidParams } from '../../protocol/errors.js';

export const MIN_PASSWORD_LENGTH = 12;
const MAX_PASSWORD_LENGTH = 1024;

/** N, r and p: 32 MiB for each hash. They are stored with it, so they can be raised. */
const COST = [2 ** 15, 8, 3];
const KEY_BYTES = 32;

/** Hashes share Node's four worker threads with DNS and files, which must not starve. */
const hashing = pLimit(2);
const scryptKey = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

function derive(password: string, salt: string, [N, r, p]: number[]): Promise<Buffer> {
  const options = { N, r, p, maxmem: 256 * N! * r! };
  return hashing(() => scryptKey(password.normalize('NFKC'), salt, KEY_BYTES, options));
}

export async function hashPassword(password: string): Promise<string> {
  const { length } = [...password];
  if (length < MIN_PASSWORD_LENGTH || length > MAX_PASSWORD_LENGTH) {
    const description = `must have ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters`;
    throw invalidParams({ field: 'password', description });
  }
  const salt = randomBytes(16).toString('base64url');
  const key = await derive(password, salt, COST);
  return ['scrypt', salt, key.toString('base64url'), ...COST].join('$');
}

/** Takes as long without a stored hash, so the time does not tell who is a member. */
export async function verifyPassword(password: string, stored?: string): Promise<boolean> {
  const [, salt = '', key, ...cost] = stored?.split('$') ?? [];
  const derived = await derive(password, salt, stored ? cost.map(Number) : COST);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
