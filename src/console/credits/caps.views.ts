import { CAP_PERIODS, capsVersion, type HolderCaps } from '../../credits/spend-caps.store.js';
import { emptyState, stat, table } from '../kit/components.js';
import { button, form } from '../kit/forms.js';
import { type Content, html, type Html } from '../kit/html.js';
import { count } from './figures.js';
import { capField, NO_CAP } from './limit-field.js';

export const CAPS_PATH = '/console/credits/caps';

export function capFigures(caps: HolderCaps): Html {
  const outOf = (limit: number | null): string => (limit === null ? NO_CAP : `of ${count(limit)}`);
  return html`<div class="stats">
    ${stat('Today', count(caps.usedToday), outOf(caps.perDay))}
    ${stat('This month', count(caps.usedThisMonth), outOf(caps.perMonth))}
    ${stat('Most for one task', caps.perTask === null ? NO_CAP : count(caps.perTask))}
  </div>`;
}

export function capsForm(caps: HolderCaps): Html {
  const hidden = { version: capsVersion(caps) };
  return form({ action: pathOf(caps.holderId), hidden, inline: true }, [
    CAP_PERIODS.map((period) => capField(period, caps[period])),
    button('Save caps'),
  ]);
}

/** A row of a table of caps. `shown` stands in for the name in its cell. */
export interface NamedHolder {
  readonly id: string;
  readonly name: string;
  readonly shown?: Content;
}

export function capsTable(rows: (HolderCaps & NamedHolder)[], editable: boolean): Html {
  const edit = ({ holderId, name }: (typeof rows)[number]): Html =>
    html`<a class="button plain" href="${pathOf(holderId)}" aria-label="Set caps of ${name}"
      >Set caps</a
    >`;
  return table(
    rows,
    [
      { label: 'Name', cell: ({ name, shown }) => shown ?? name },
      { label: 'Today', cell: ({ usedToday, perDay }) => share(usedToday, perDay) },
      { label: 'This month', cell: (row) => share(row.usedThisMonth, row.perMonth) },
      {
        label: 'Per task',
        cell: ({ perTask }) =>
          perTask === null ? html`<span class="muted">${NO_CAP}</span>` : count(perTask),
      },
      { label: '', cell: (row) => editable && edit(row), align: 'end' },
    ],
    emptyState('No live keys or apps'),
  );
}

function share(used: number, limit: number | null): Html {
  return html`${count(used)}
  ${limit !== null && html`<span class="muted">of ${count(limit)}</span>`}`;
}

function pathOf(holderId: string): string {
  return `${CAPS_PATH}/${encodeURIComponent(holderId)}`;
}
