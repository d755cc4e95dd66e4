import type { ButtonOptions } from './forms.js';
import { html, type Content, type Html } from './html.js';

export { elapsed, relativeTime, time } from './times.js';

/** The meaning that a colour carries. */
export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

/** A short coloured label. */
export function badge(text: string, tone: Tone = 'neutral'): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** A message across the page. */
export function banner(body: Content, tone: Tone = 'info'): Html {
  const role = tone === 'bad' ? 'alert' : 'status';
  return html`<div class="banner ${tone}" role="${role}">${body}</div>`;
}

/** A panel, with a heading and buttons beside it if given. */
export function card(options: { title?: string; actions?: Content; body: Content }): Html {
  const { title, actions, body } = options;
  const head = html`<header>
    <h2>${title}</h2>
    ${row(actions)}
  </header>`;
  return html`<section class="card">${title && head}${body}</section>`;
}

/** What stands in for a list with nothing in it. */
export function emptyState(title: string, advice?: Content): Html {
  return html`<div class="empty">
    <strong>${title}</strong>${advice && html`<p>${advice}</p>`}
  </div>`;
}

/** One column of a {@link table}. */
export interface Column<Row> {
  /** Empty for a column of buttons. */
  readonly label: string;
  readonly cell: (row: Row) => Content;
  readonly align?: 'end';
}

/** A table whose rows become stacked blocks on a phone. */
export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  empty: Content = emptyState('Nothing yet'),
): Html {
  if (rows.length === 0) return html`${empty}`;
  const heads = columns.map(({ label, align }) => {
    const text = label || html`<span class="unseen">Actions</span>`;
    return html`<th scope="col" class="${align}">${text}</th>`;
  });
  const cells = (row: Row): Html[] =>
    columns.map(
      ({ label, cell, align }) =>
        html`<td data-label="${label}" class="${align}"><div>${cell(row)}</div></td>`,
    );
  // prettier-ignore
  return html`<table><thead><tr>${heads}</tr></thead><tbody>${rows.map(
    (row) => html`<tr>${cells(row)}</tr>`,
  )}</tbody></table>`;
}

/** Labelled values in a grid. Those that are undefined are left out. */
export function facts(values: Readonly<Record<string, Content>>): Html {
  const shown = Object.entries(values).filter(([, value]) => value !== undefined);
  // prettier-ignore
  return html`<dl class="facts">${shown.map(
    ([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`,
  )}</dl>`;
}

/** One large figure. Put several in `<div class="stats">`. */
export function stat(label: string, value: Content, note?: Content): Html {
  return html`<div class="stat">
    <span>${label}</span><strong>${value}</strong>${note && html`<small>${note}</small>`}
  </div>`;
}

/** Text with a button that copies it. */
export function copyable(text: string): Html {
  return html`<div class="copyable">
    <pre>${text}</pre>
    <button type="button" class="button plain" data-copy>Copy</button>
  </div>`;
}

/** Things side by side, which wrap when there is no room. */
export function row(...items: Content[]): Html {
  return html`<div class="row">${items}</div>`;
}

/** A link that looks like a button. */
export function linkButton(
  label: string,
  path: string,
  tone: ButtonOptions['tone'] = 'plain',
): Html {
  return html`<a class="button ${tone}" href="${path}">${label}</a>`;
}

/** The link to a list's next page, if there is one. */
export function nextPage(path: string | false | undefined, label: string = 'Older'): Content {
  return path && html`<p class="pager">${linkButton(`${label} →`, path)}</p>`;
}

/** A region that the browser keeps in step with the `fragment` at `path`, while it has one. */
export function live(path: string | undefined, body: Content): Html {
  return html`<div class="stack" ${path && html`data-live="${path}"`}>${body}</div>`;
}

/** For the body of a {@link live} region. It says Live only while the server answers. */
export function liveBadge(): Html {
  return html`<span class="badge" role="status" data-live-badge></span>`;
}
