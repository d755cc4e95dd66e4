import { Injectable } from '@nestjs/common';
import { assertCurrent } from '../../accounts/versions.js';
import { holderIdOf } from '../../auth/credential.entity.js';
import type { Member } from '../../auth/members/member.js';
import { ConnectedApps, type Consent } from '../../auth/oauth/apps/connected-apps.js';
import { openBalance } from '../../credits/ledger.store.js';
import { SpendCaps } from '../../credits/spend-caps.js';
import {
  CAP_PERIODS,
  capsVersion,
  loosensCaps,
  NO_CAPS,
  withImposedCaps,
} from '../../credits/spend-caps.store.js';
import { A2aError } from '../../protocol/errors.js';
import { capField, readCapsChange } from '../credits/limit-field.js';
import type { Fields } from '../kit/fields.js';
import { html, type Html } from '../kit/html.js';

type Client = Pick<Consent, 'clientId' | 'name'>;

/** The part of the consent form that caps an app. */
@Injectable()
export class AppCaps {
  constructor(
    private readonly apps: ConnectedApps,
    private readonly caps: SpendCaps,
  ) {}

  /** What was `typed` is shown again only if it was typed over the caps that still hold. */
  async fieldset(member: Member, client: Client, typed?: Fields): Promise<Html> {
    const own = await this.apps.find(member, client.clientId);
    const source = own ?? (await this.apps.predecessor(member, client));
    const caps = source ? await this.caps.get(source.id) : NO_CAPS;
    const version = capsVersion(caps);
    const inputs = CAP_PERIODS.map((period) => {
      const text = typed?.text('version') === version && typed.text(period);
      return capField(period, text ? Number(text) : caps[period]);
    });
    const inherited = !own && source && version !== capsVersion(NO_CAPS);
    return html`<fieldset class="stack">
      <legend>The most it may spend, in credits</legend>
      <input type="hidden" name="version" value="${version}" />
      <div class="row">${inputs}</div>
      ${inherited && html`<small>It shares the caps of “${source.name}”, which you connected earlier, and what was spent under them.</small>`}
    </fieldset>`;
  }

  /** Reads the form, and gives the work that saves its caps in the consent's own commit. */
  async read(member: Member, { clientId }: Client, fields: Fields): Promise<Consent['alongside']> {
    const change = readCapsChange(fields);
    const connected = await this.apps.find(member, clientId);
    return async (tx, app) => {
      // Under this lock, no owner's cap can land between the check and the write.
      await openBalance(tx, member.accountId);
      const before = await this.caps.get(app.id, tx);
      if (member.role !== 'owner' && loosensCaps(before, change)) {
        assertCurrent(change, capsVersion(before), 'The caps');
        if (connected || (await withImposedCaps(tx, [holderIdOf(app)])).length > 0) {
          throw new A2aError('FORBIDDEN', 'Only an owner raises the caps of a connected app.');
        }
      }
      await this.caps.setIn(tx, app, change, member);
    };
  }
}
