import { Injectable } from '@nestjs/common';
import { calculateJwkThumbprint, FlattenedSign, type JWK } from 'jose';
import { type Keys, ProviderKeys } from '../../auth/oauth/server/provider-keys.js';
import { A2aSettings } from '../../config/settings.js';
import type { AgentCard, AgentCardSignature } from '../../protocol/agent-card.js';
import { canonicalCard } from './canonical-card.js';

/** Where the public key is served, under `.well-known`. A host application may have a `jwks.json`. */
export const JWKS_FILE = 'agent-jwks.json';

/** Its signatures have no random part, so every replica serves the same bytes and `ETag`. */
const ALGORITHM = 'RS256';

/** Signs cards with the key that all replicas share. */
@Injectable()
export class CardSigner {
  private readonly signed = new WeakMap<AgentCard, { keys: Keys; card: Promise<AgentCard> }>();

  constructor(
    private readonly config: A2aSettings,
    private readonly keys: ProviderKeys,
  ) {}

  /** For one card, it gives the same object until the key is rotated. */
  async sign(card: AgentCard): Promise<AgentCard> {
    if (!this.config.signCard) return card;
    const keys = await this.keys.current();
    if (this.signed.get(card)?.keys !== keys) {
      this.signed.set(card, { keys, card: this.signWith(keys, card) });
    }
    return this.signed.get(card)!.card;
  }

  /** With the retired ones, so that a card which was cached before a rotation still verifies. */
  async publicKeys(): Promise<JWK[]> {
    if (!this.config.signCard) return [];
    const { signing, retired } = await this.keys.latest();
    const keys = [signing, ...retired.map(({ key }) => key)];
    return Promise.all(keys.map((key) => publicPartOf(key)));
  }

  /**
   * The first signature covers the whole card. The official JavaScript SDK loses `securitySchemes`
   * when it canonicalises a card that its client has parsed, and accepts only the second then.
   */
  private async signWith({ signing }: Keys, card: AgentCard): Promise<AgentCard> {
    const forms = [card, { ...card, securitySchemes: {} }];
    const signatures = forms.map((form) => this.signatureOf(form, signing));
    return { ...card, signatures: await Promise.all(signatures) };
  }

  private async signatureOf(card: AgentCard, key: JWK): Promise<AgentCardSignature> {
    const jku = `${this.config.publicUrl}/.well-known/${JWKS_FILE}`;
    const header = { alg: ALGORITHM, typ: 'JOSE', kid: await calculateJwkThumbprint(key), jku };
    const payload = new TextEncoder().encode(canonicalCard(card));
    const jws = await new FlattenedSign(payload).setProtectedHeader(header).sign(key);
    return { protected: jws.protected!, signature: jws.signature };
  }
}

async function publicPartOf(jwk: JWK): Promise<JWK> {
  const { kty, n, e } = jwk;
  return { kty, n, e, kid: await calculateJwkThumbprint(jwk), use: 'sig', alg: ALGORITHM };
}
