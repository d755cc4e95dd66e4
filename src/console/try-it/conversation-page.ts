import { Injectable } from '@nestjs/common';
import { examplesOf } from '../../a2a/openapi/skill-examples.js';
import type { Member } from '../../auth/members/member.js';
import { ConsoleSettings } from '../../config/settings.js';
import type { Message } from '../../protocol/task.js';
import { Agents } from '../../skills/agents.js';
import type { StatusEvent } from '../../tasks/model/log-event.js';
import { isAsking, isFinished } from '../../tasks/model/task-head.js';
import { card, copyable, linkButton } from '../kit/components.js';
import { ConsoleAssets } from '../kit/console-assets.js';
import { html, type Html } from '../kit/html.js';
import { page, type PageResult } from '../kit/page.js';
import { inputOf, type LogItem, logItems } from '../tasks/log-items.js';
import type { ShownTask } from '../tasks/shown-task.js';
import { TASK_ASSETS } from '../tasks/task-panel.js';
import { TaskRecords } from '../tasks/task-records.store.js';
import { curlCommand } from './curl-command.js';
import { answerForm, composer, type Draft } from './message-forms.view.js';
import { TRY_SCRIPT } from './try-it.script.js';
import { TRY_STYLE } from './try-it.style.js';
import { agentCard, exampleLinks, skillPicker } from './try-it.view.js';
import { addressOf, type Target } from './try-target.js';
import { replyTurn, turnRegion } from './turn.view.js';

const MAX_TURNS = 20;

interface Turn {
  readonly task: ShownTask;
  readonly items: LogItem[];
}

/** What a request adds to the conversation that is stored. */
export interface Occasion {
  /** The number of the example to fill the form with. */
  readonly example?: number;
  /** A form that is shown again, with the task that it was to answer. */
  readonly refused?: Draft & { readonly status: number; readonly taskId: string };
  readonly replied?: { readonly sent: Message; readonly reply: Message };
}

/** Whether the task is a turn of one of this member's conversations. */
export function isTurnOf(member: Member, task: ShownTask): boolean {
  return task.origin.caller.subject === member.id;
}

/** The page of Try it. A conversation is a context, and each of its tasks is a turn. */
@Injectable()
export class ConversationPage {
  constructor(
    private readonly config: ConsoleSettings,
    private readonly agents: Agents,
    private readonly records: TaskRecords,
    assets: ConsoleAssets,
  ) {
    assets.add('try-it.css', 'text/css', TRY_STYLE);
    assets.add('try-it.js', 'text/javascript', TRY_SCRIPT);
  }

  async render(member: Member, target: Target, occasion: Occasion = {}): Promise<PageResult> {
    const { agent, skill, context } = target;
    const { refused, replied } = occasion;
    const turns = await this.turns(member, target);
    const last = replied?.sent ?? (turns.at(-1)?.items[0] as StatusEvent | undefined)?.received;
    // If the question has gone, what was typed for it is kept in the other form.
    const answering = turns.find(({ task }) => task.id === refused?.taskId && isAsking(task));
    const draft = (!answering && refused) || nextDraft(target, last, occasion.example);
    const views = turns.map((turn) => {
      const latest = !replied && turn === (answering ?? turns.at(-1));
      return turnView(target, turn, latest, turn === answering ? refused : undefined);
    });
    const fresh = addressOf({ agent, skill });
    return page({
      title: 'Try it',
      lead: "These are real tasks: they spend the account's credits.",
      status: refused?.status,
      assets: [...TASK_ASSETS, 'try-it.css', 'try-it.js'],
      body: [
        agentCard(this.agents.all(), agent, this.config),
        skillPicker(target),
        card({
          title: skill.name,
          actions: context && linkButton('New conversation', fresh),
          body: [
            html`<p class="muted">${skill.description}</p>`,
            exampleLinks(target),
            turns.length === MAX_TURNS &&
              html`<small>The last ${MAX_TURNS} tasks are shown.</small>`,
            last &&
              html`<div class="turns">
                ${views} ${replied && replyTurn(replied.sent, replied.reply)}
              </div>`,
            composer(target, draft),
          ],
        }),
        last &&
          card({
            title: 'The same call from a shell',
            body: copyable(curlCommand(this.config.publicUrl, agent, last)),
          }),
      ],
    });
  }

  private async turns(member: Member, { context }: Target): Promise<Turn[]> {
    if (!context) return [];
    const tasks = await this.records.inContext(member.accountId, context, MAX_TURNS);
    const turns: Turn[] = [];
    for (const task of tasks.filter((each) => isTurnOf(member, each) && !each.origin.call)) {
      turns.push({ task, items: logItems(await this.records.log(task)) });
    }
    return turns;
  }
}

function turnView(target: Target, { task, items }: Turn, latest: boolean, draft?: Draft): Html {
  const skill = target.agent.skills.find(({ id }) => id === task.skill) ?? target.skill;
  return html`<div class="turn" ${latest && html`id="latest"`}>
    ${turnRegion(task, items, addressOf(target))}
    ${!isFinished(task) && answerForm({ ...target, skill }, task.id, draft)}
  </div>`;
}

/** A skill's first message is its example. After that the text starts empty, and the input stays. */
function nextDraft({ skill }: Target, last?: Message, example?: number): Draft {
  const examples = examplesOf(skill);
  const goesOn = !example && last?.metadata?.skill === skill.id;
  const { text, input } = goesOn
    ? { text: '', input: inputOf(last) }
    : (examples[(example ?? 1) - 1] ?? examples[0]!);
  return {
    text,
    input: input && Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : '',
  };
}
