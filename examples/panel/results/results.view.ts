import {
  actionButton,
  badge,
  card,
  type Column,
  copyable,
  emptyState,
  facts,
  html,
  type Html,
  live,
  nextPage,
  type PageContent,
  table,
  time,
  type Tone,
} from 'errand-a2a';
import type { PublishedQuestion, QuestionStatus } from '../questions/question.entity.js';
import { explained, type Question } from '../questions/question.js';
import { REASONS_A_PAGE, type Results } from '../questions/results.js';

export const PATH = '/console/questions';

type Option = Results['options'][number];

const STATUSES: Record<QuestionStatus, [string, Tone]> = {
  live: ['Live', 'info'],
  completed: ['Completed', 'good'],
  expired: ['Closed at its deadline', 'warn'],
  canceled: ['Canceled', 'neutral'],
  rejected: ['Rejected', 'bad'],
  failed: ['Failed', 'bad'],
};

const STRENGTHS: Record<Results['lead']['strength'], [string, Tone]> = {
  none: ['No leader', 'neutral'],
  tie: ['A tie', 'neutral'],
  too_few: ['Too few answers', 'warn'],
  unclear: ['No clear lead', 'warn'],
  clear: ['Clear lead', 'good'],
  strong: ['Strong lead', 'good'],
};

const COLUMNS: Column<PublishedQuestion>[] = [
  {
    label: 'Question',
    cell: ({ id, question }) => html`<a href="${PATH}/${id}">${question.text}</a>`,
  },
  { label: 'Status', cell: ({ status }) => badge(...STATUSES[status]) },
  {
    label: 'Answered',
    cell: ({ answered, question }) => html`<span class="whole">${answered} of ${question.n}</span>`,
  },
  { label: 'Opened', cell: ({ openedAt }) => time(openedAt) },
];

export function listView(questions: PublishedQuestion[], hasOlder: boolean): PageContent {
  const empty = emptyState('No questions yet', 'A question appears here once it is live.');
  const older = nextPage(hasOlder && `${PATH}?before=${questions.at(-1)!.id}`);
  return [card({ body: table(questions, COLUMNS, empty) }), older];
}

/** To close a question is to cancel its task, so the console's own route checks and audits it. */
export function liveView(published: PublishedQuestion, link: string): Html {
  const { id, answered } = published;
  const close = actionButton('Close question', {
    action: `/console/tasks/${id}/cancel`,
    hidden: { back: `${PATH}/${id}` },
    confirm: 'Close this question for good? You get the results so far, and the unspent credits.',
    tone: 'danger',
  });
  const note = html`<p class="muted">
    The results appear when the question closes. Watching them grow would show who answered what.
  </p>`;
  const share = card({ title: 'Share this link', actions: close, body: [copyable(link), note] });
  return live(`${PATH}/${id}/live?seen=${answered}`, [overviewCard(published), share]);
}

/** The reasons in `results` are those of this page. */
export function closedView(published: PublishedQuestion, results: Results, page: number): Html {
  const { question } = published;
  const reasons = results.reasons.length > 0 && reasonsCard(question, results, page);
  return live(undefined, [overviewCard(published), resultsCard(question, results), reasons]);
}

function overviewCard(published: PublishedQuestion): Html {
  const { question, status, answered, creditsPerAnswer, openedAt } = published;
  const body = facts({
    Status: badge(...STATUSES[status]),
    Answered: `${answered} of ${question.n}`,
    'Credits spent': (answered * creditsPerAnswer).toLocaleString('en'),
    Opened: time(openedAt),
  });
  return card({ body });
}

function resultsCard(question: Question, results: Results): Html {
  const { type, answered, options, lead, summary, noneOfThese } = results;
  const sorted = type === 'scale' ? options : options.toSorted(bestFirst);
  const chart = html`<ul class="bars">
    ${sorted.map((option) => bar(option, explained(question, option.label), results))}
  </ul>`;
  const none = !!noneOfThese && html`<p class="muted">None of these: ${noneOfThese}</p>`;
  const body = [html`<p>${summary}</p>`, answered > 0 && options.length > 0 && chart, none];
  return card({ title: 'Results', actions: badge(...STRENGTHS[lead.strength]), body });
}

function reasonsCard(question: Question, results: Results, page: number): Html {
  const { questionId, reasons, reasonCount } = results;
  const items = reasons.map(
    ({ text, choice }) =>
      html`<li>
        <p dir="auto">${text}</p>
        ${choice && html`<small>Chose ${explained(question, choice)}</small>`}
      </li>`,
  );
  const list = html`<ul class="comments">
    ${items}
  </ul>`;
  const title = `${question.type === 'free_text' ? 'Answers' : 'Reasons'} (${reasonCount})`;
  const more = page * REASONS_A_PAGE < reasonCount && `${PATH}/${questionId}?page=${page + 1}`;
  return card({ title, body: [list, nextPage(more, 'More')] });
}

function bestFirst(a: Option, b: Option): number {
  return (a.meanRank ?? 0) - (b.meanRank ?? 0) || b.count - a.count;
}

/** A full bar is everyone who answered, or in a ranking a first place from everyone. */
function bar(option: Option, name: string, { options, leader }: Results): Html {
  const { label, count, share, meanRank } = option;
  const [length, figure] =
    meanRank === undefined
      ? [share, `${count} · ${Math.round(100 * share)}%`]
      : [
          (options.length - meanRank) / (options.length - 1),
          `mean rank ${meanRank.toFixed(2)} · ${count} first`,
        ];
  return html`<li class="${label === leader && 'ahead'}">
    <p><span dir="auto">${name}</span><span class="muted">${figure}</span></p>
    <svg aria-hidden="true"><rect width="${100 * length}%" height="100%" /></svg>
  </li>`;
}
