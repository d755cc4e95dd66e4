import type { AccountStatement } from '../../credits/account-statement.js';
import type { Price } from '../../credits/price.js';
import type { SpendGroup } from '../../credits/spend.store.js';
import type { SpendRow } from '../../tasks/spending/spend.dto.js';
import { card, linkButton, stat, table } from '../kit/components.js';
import { button } from '../kit/forms.js';
import { type Content, html, type Html, withQuery } from '../kit/html.js';
import { count, money } from './figures.js';
import type { Names } from './mentions.js';
import { dayFields, dayName, type Days, usualPeriods } from './period.view.js';

export const SPEND_PATH = '/console/credits/spend';

const SHARE = new Intl.NumberFormat('en', { style: 'percent', minimumFractionDigits: 1 });

/** What the tables of one report have in common. */
export interface SpendFigures {
  readonly total: number;
  readonly names: Names;
  readonly price: (credits: number) => Price;
}

interface Grouping {
  readonly label: string;
  readonly name: (row: SpendRow, names: Names) => Content;
}

const GROUPINGS: Readonly<Record<SpendGroup, Grouping>> = {
  skill: { label: 'Skill', name: ({ name }) => name },
  credential: { label: 'Credential', name: ({ id }, names) => names.credential(id) },
  task: { label: 'Task', name: ({ id, name }, names) => [name, ' ', names.task(id)] },
  day: { label: 'Day', name: ({ id }) => dayName(id) },
};

/** What is not among the rows has one of its own, so that the table always adds up. */
export function spendTable(
  by: SpendGroup,
  rows: readonly SpendRow[],
  { total, names, price }: SpendFigures,
): Html {
  const { label, name } = GROUPINGS[by];
  const rest = rows.reduce((left, { credits }) => left - credits, total);
  const lines = [
    ...rows.map((row) => ({ name: name(row, names), credits: row.credits })),
    ...(rest > 0 ? [{ name: html`<span class="muted">Other ${by}s</span>`, credits: rest }] : []),
    { name: 'Total', credits: total },
  ];
  return html`<div class="totals">
    ${table(lines, [
      { label, cell: ({ name }) => name },
      { label: 'Share', cell: ({ credits }) => SHARE.format(credits / total), align: 'end' },
      { label: 'Cost', cell: ({ credits }) => money(price(credits)), align: 'end' },
      { label: 'Credits', cell: ({ credits }) => count(credits), align: 'end' },
    ])}
  </div>`;
}

export function statementView(statement: AccountStatement, price: SpendFigures['price']): Content {
  const { opening, granted, charged, closing, balance } = statement;
  const held = balance.available + balance.reserved;
  const parts = `${count(balance.available)} available and ${count(balance.reserved)} reserved`;
  return html`<div class="stats">
      ${stat('Opening balance', count(opening))}
      ${stat('Granted', `+${count(granted)}`, money(price(granted)))}
      ${stat('Charged', `−${count(charged)}`, money(price(charged)))}
      ${stat('Closing balance', count(closing))}
    </div>
    <p class="muted">
      ${closing === held ? "The closing balance is today's" : `Today's balance is ${count(held)}`}:
      ${parts}. Reserved credits are part of the balance until they are charged. Costs are at
      today's price.
    </p>`;
}

export function periodPicker(days: Days, by: SpendGroup | undefined, now: number): Html {
  const usual = Object.entries(usualPeriods(now)).map(([name, period]) => {
    const chosen = period.from === days.from && period.to === days.to;
    return html`<a
      class="button plain ${chosen && 'chosen'}"
      href="${withQuery(SPEND_PATH, { ...period, by })}"
      ${chosen && html`aria-current="true"`}
      >${name}</a
    >`;
  });
  return card({
    body: html`<nav class="row" aria-label="Periods">${usual}</nav>
      <form class="row" action="${SPEND_PATH}">
        ${by && html`<input type="hidden" name="by" value="${by}" />`} ${dayFields(days)}
        ${button('Show', { tone: 'plain' })}
      </form>`,
  });
}

export function sectionLinks(days: Days, by: SpendGroup, hasMore: boolean): Content {
  const all = withQuery(SPEND_PATH, { ...days, by });
  const csv = withQuery(`${SPEND_PATH}/csv`, { ...days, by });
  return [
    hasMore && linkButton(`All ${by}s`, all),
    html`<a class="button plain" href="${csv}" aria-label="Download CSV by ${by}" download
      >Download CSV</a
    >`,
  ];
}
