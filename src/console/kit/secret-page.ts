import { banner, card, copyable, linkButton } from './components.js';
import { page, type PageResult } from './page.js';

interface SecretPageOptions {
  readonly title: string;
  readonly advice: string;
  readonly secret: string;
  /** The path that Done leads to. */
  readonly back: string;
}

/** Shows a secret that has just been made. It is no redirect, since no later request can read it. */
export function secretPage({ title, advice, secret, back }: SecretPageOptions): PageResult {
  return page({
    title,
    actions: linkButton('Done', back),
    body: [banner(advice, 'warn'), card({ body: copyable(secret) })],
  });
}
