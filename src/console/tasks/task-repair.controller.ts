import { Get, Param, Post } from '@nestjs/common';
import type { Member } from '../../auth/members/member.js';
import { A2aError } from '../../protocol/errors.js';
import { TaskReruns } from '../../tasks/api/task-reruns.js';
import { BulkActions } from '../../tasks/control/bulk-actions.js';
import { TaskSummaries, type TaskSummary } from '../../tasks/store/task-summaries.js';
import { card, linkButton, row } from '../kit/components.js';
import { Fields, FormFields, QueryFields } from '../kit/fields.js';
import { formPage, formProblem, type FormProblem } from '../kit/form-errors.js';
import { button, checkbox, field, form } from '../kit/forms.js';
import { html, type Html } from '../kit/html.js';
import { ConsoleController, CurrentMember } from '../kit/page.decorators.js';
import { type PageResult, redirect } from '../kit/page.js';
import { code } from './parts.view.js';
import { newStep } from './shown-steps.js';
import { pathOf } from './shown-task.js';
import { stepTitle } from './step-notes.view.js';
import { TaskSight } from './task-sight.js';

/** What only an operator may do to a task, here as in the API. */
@ConsoleController('tasks/:id')
export class TaskRepairPageController {
  constructor(
    private readonly sight: TaskSight,
    private readonly summaries: TaskSummaries,
    private readonly reruns: TaskReruns,
    private readonly actions: BulkActions,
  ) {}

  @Post('retry')
  async retry(@CurrentMember() member: Member, @Param('id') id: string): Promise<PageResult> {
    const task = await this.find(member, id);
    const count = await this.actions.perform('retry', { ids: [id], stalled: true }, member);
    const notice = count > 0 ? 'The task is being tried again.' : 'The task is no longer stalled.';
    return redirect(pathOf(task), notice);
  }

  @Get('rerun')
  async ask(
    @CurrentMember() member: Member,
    @Param('id') id: string,
    @QueryFields() query: Fields,
  ): Promise<PageResult> {
    return rerunPage(await this.find(member, id), query);
  }

  @Post('rerun')
  async rerun(
    @CurrentMember() member: Member,
    @Param('id') id: string,
    @FormFields() fields: Fields,
  ): Promise<PageResult> {
    const task = await this.find(member, id);
    const request = {
      fromStep: fields.exact('from') || undefined,
      resume: fields.text('start') === 'failure',
      force: fields.text('force') !== '',
      freshEvents: fields.text('freshEvents') !== '',
    };
    try {
      const next = await this.reruns.rerun(task, request, member);
      return redirect(pathOf({ id: next }), 'This is the new task. The failed one stays as it is.');
    } catch (error) {
      return rerunPage(task, fields, formProblem(error));
    }
  }

  private async find(member: Member, id: string): Promise<TaskSummary> {
    if (!member.operator) {
      throw new A2aError('FORBIDDEN', 'Only an operator of the server retries or reruns a task.');
    }
    await this.sight.look(member, id, { again: true });
    return this.summaries.get(id);
  }
}

function rerunPage(task: TaskSummary, chosen: Fields, problem?: FormProblem): PageResult {
  const from = chosen.exact('from') || undefined;
  const option = (name: string, label: string, hint: string): Html =>
    checkbox({ name, label, hint, checked: chosen.text(name) !== '' });
  const start = from
    ? html`<p>It starts from ${stepTitle(newStep(from))} and keeps the results before that.</p>`
    : field({
        label: 'Start from',
        name: 'start',
        value: chosen.text('start'),
        options: [
          ['failure', 'Where it failed, keeping the earlier results'],
          ['top', 'The top, doing every step again'],
        ],
      });
  return formPage(problem, {
    title: 'Run the task again',
    lead: [task.skill, ' ', code(task.id)],
    body: card({
      body: form({ action: `${pathOf(task)}/rerun`, hidden: { from } }, [
        html`<p>
          This makes a new task for the same caller, which can spend their credits. A failed task is
          run again only once.
        </p>`,
        start,
        option(
          'force',
          'Force: keep results that its clean-up may have undone',
          'Needed only if the task took steps after it failed.',
        ),
        option(
          'freshEvents',
          'Wait only for new events',
          'Otherwise its waits also take those that came for the failed task.',
        ),
        row(button('Run again'), linkButton('Back', pathOf(task))),
      ]),
    }),
  });
}
