import { hash, randomBytes } from 'node:crypto';

/** The OAuth provider's models that are bearer tokens, and how the tokens of each start. */
export const TOKEN_MODELS = { AccessToken: 'errand_at_', ClientCredentials: 'errand_st_' };

/** A new secret of 256 random bits. The prefix lets people and secret scanners recognise it. */
export function generateSecret(kind: 'live' | 'test' | 'secret'): string {
  return `errand_${kind}_${randomBytes(32).toString('hex')}`;
}

/** What is stored in place of a secret. A random secret gains nothing from a slow hash. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret, 'hex');
}

/** Enough of a generated secret to tell keys apart. */
export function hintOf(secret: string): string {
  return secret.slice(-4);
}

/** Whether a token has the prefix of all that Errand generates. */
export function looksIssued(token: string): boolean {
  return token.startsWith('errand_');
}
