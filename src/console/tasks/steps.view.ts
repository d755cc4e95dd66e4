import type { Member } from '../../auth/members/member.js';
import { stableId } from '../../tasks/model/call-keys.js';
import { card, linkButton, time } from '../kit/components.js';
import { type Content, html, type Html, withQuery } from '../kit/html.js';
import { calleeLinks } from './callee.view.js';
import { duration } from './duration.js';
import { FIRST_STEPS, type StepRange } from './journal-page.js';
import { json } from './parts.view.js';
import { type ShownStep, spanOf } from './shown-steps.js';
import { pathOf, type ShownTask } from './shown-task.js';
import { stepErrors } from './step-errors.view.js';
import { outcomeOf, stepBadges, stepTitle, tokensOf, usageNote } from './step-notes.view.js';
import { seesContent } from './task-sight.js';
import type { StepPage } from './task-steps.js';
import { type Stretch, TimeAxis } from './time-axis.js';

const WAITS = ['event', 'sleep', 'question', 'approval'];

/** Who reads which task's steps, and whether they may run it again. */
export interface StepReader {
  readonly member: Member;
  readonly task: ShownTask;
  readonly mayRerun: boolean;
}

/** Each step as a bar on one time axis. A row opens to show its attempts and its result. */
export function stepsCard(reader: StepReader, page: StepPage): Content {
  const { steps, elsewhere, earlier, later, unlistedWaits } = page;
  if (steps.length === 0 && !earlier && !later) return undefined;
  const spans = steps.map(spanOf).filter((span) => span !== undefined);
  const axis = spans.length > 0 ? new TimeAxis(spans) : undefined;
  const usages = steps.flatMap(({ result }) => result?.usage ?? []);
  const calls = `${usages.length} model ${usages.length === 1 ? 'call' : 'calls'}`;
  return card({
    title: 'Steps',
    actions: pager(reader.task, page),
    body: [
      usages.length > 0 &&
        html`<p>${calls}${(earlier ?? later) && ' on this page'}. ${tokensOf(usages)}</p>`,
      html`<div id="steps">
        ${
          axis &&
          html`<div class="axis">
            <span>From ${axis.origin}</span>${axis.labels}<span class="end">Took</span>
          </div>`
        }
        <ol class="steps">
          ${steps.map((step) => stepRow(reader, step, page, axis))}
        </ol>
      </div>`,
      !later &&
        unlistedWaits > 0 &&
        html`<p class="muted">${unlistedWaits.toLocaleString('en')} more waits are open.</p>`,
      elsewhere.length > 0 &&
        html`<h3>The latest errors of other steps</h3>
          <ol class="steps">
            ${elsewhere.map((step) => rowOfErrors(reader, step))}
          </ol>`,
    ],
  });
}

function pager(task: ShownTask, { earlier, later }: StepPage): Content {
  const link = (label: string, range: StepRange): Html =>
    linkButton(label, `${withQuery(pathOf(task), { ...range })}#steps`);
  return [
    earlier && [link('First', FIRST_STEPS), link('← Earlier', earlier)],
    later && [link('Later →', later), link('Latest', {})],
  ];
}

function stepRow(reader: StepReader, step: ShownStep, page: StepPage, axis?: TimeAxis): Html {
  const { key, kind, status, since, record, result } = step;
  const span = spanOf(step);
  const timed = span && kind !== 'code' && (since ?? record) !== undefined;
  const callee = page.callees.get(key);
  const note = callee
    ? calleeLinks(reader.member, callee)
    : result?.usage && usageNote(result.usage);
  const open = status === 'failed' && reader.task.status.state === 'TASK_STATE_FAILED';
  const id = stableId(reader.task.id, key);
  return html`<li id="step-${id}">
    <details id="details-${id}" ${open && 'open'}>
      <summary>
        <span class="name">${stepTitle(step)} ${stepBadges(step)}</span>
        ${axis?.bars(stretchesOf(step))}
        <span class="end">${timed && duration(span[1] - span[0])}</span>
      </summary>
      <div class="stack">${stepDetails(reader, step)}</div>
    </details>
    ${note && html`<p class="note">${note}</p>`}
  </li>`;
}

function rowOfErrors({ member, task }: StepReader, step: ShownStep): Html {
  return html`<li>
    <details id="errors-${stableId(task.id, step.key)}">
      <summary>
        <span class="name">${stepTitle(step)} ${stepBadges({ ...step, status: 'failed' })}</span>
      </summary>
      <div class="stack">${stepErrors(member, step)}</div>
    </details>
  </li>`;
}

function stretchesOf(step: ShownStep): Stretch[] {
  const { kind, status, until, since = until, record } = step;
  const span = spanOf(step);
  const stretches: Stretch[] = [];
  if (span && record) {
    stretches.push({ since: span[0], until: span[1], tone: 'neutral', idle: true });
    for (const { at, since: began = at } of record.attempts) {
      stretches.push({ since: began, until: at, tone: 'bad' });
    }
  }
  if (since !== undefined && status !== 'pausing') {
    stretches.push({ since, until: until!, tone: outcomeOf(step)[0], idle: WAITS.includes(kind) });
  }
  return stretches;
}

/** What a step returned or threw can hold a secret, so only some roles see it. */
function stepDetails({ member, task, mayRerun }: StepReader, step: ShownStep): Content {
  const { key, kind, status, since, until, result, late, journalled } = step;
  const ended = until !== undefined && !['running', 'pausing', 'waiting'].includes(status);
  const rerun = withQuery(`${pathOf(task)}/rerun`, { from: key });
  return [
    stepErrors(member, step),
    (status === 'done' || !step.record) &&
      html`<p class="muted">
        ${since !== undefined && html`Began at ${time(new Date(since))}.`}
        ${ended && html`Ended at ${time(new Date(until))}.`}
      </p>`,
    late &&
      html`<p class="muted">
        Its work was done after it had been given up, and its result was not kept.
        ${late.cost > 0 && `Its cost of ${late.cost.toLocaleString('en')} was not charged.`}
      </p>`,
    seesContent(member) && result?.value != null && json(result.value, { length: 2000 }),
    mayRerun &&
      journalled &&
      key.startsWith('run/') &&
      kind !== 'read' &&
      linkButton('Run again from this step', rerun),
  ];
}
