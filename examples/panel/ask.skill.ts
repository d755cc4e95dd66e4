import {
  Clock,
  Skill,
  type Admission,
  type Outcome,
  type SettleContext,
  type SkillRequest,
  type TaskContext,
} from 'errand-a2a';
import { z } from 'zod';
import { tokenOf } from '../shared/link-token.js';
import { LAST_ANSWER } from './answers/answers.service.js';
import { PanelSettings } from './panel.settings.js';
import { readResults } from './results/read-results.js';
import { AnswerLinks } from './questions/answer-links.js';
import { requireAllowedContent } from './questions/content-rules.js';
import { PublishedQuestion, type QuestionStatus } from './questions/question.entity.js';
import { progressText, questionSchema } from './questions/question.js';

const example = {
  type: 'single_choice',
  text: 'Which name sounds most like a bakery?',
  options: [{ label: 'Crumb & Co' }, { label: 'Steelworks' }],
  n: 3,
};
const input = z.object({ question: questionSchema }).meta({ examples: [{ question: example }] });
type Input = z.output<typeof input>;

@Skill({
  id: 'ask',
  name: 'Ask people',
  description:
    'Puts a question to real people, and spends credits on each answer. Share the link in ' +
    "the task's metadata.answerUrl with them. Get the price from estimate first.",
  tags: ['survey', 'research'],
  input,
  scopes: { read: 'questions:read', write: 'questions:write' },
  rateLimit: 10,
  pushEvents: {
    TASK_STATE_SUBMITTED: 'question.queued',
    TASK_STATE_INPUT_REQUIRED: 'question.awaiting_approval',
    TASK_STATE_WORKING: 'question.live',
    TASK_STATE_COMPLETED: 'question.completed',
    TASK_STATE_CANCELED: 'question.canceled',
    TASK_STATE_REJECTED: 'question.rejected',
    TASK_STATE_FAILED: 'question.failed',
  },
})
export class AskSkill {
  constructor(
    private readonly settings: PanelSettings,
    private readonly links: AnswerLinks,
    private readonly clock: Clock,
  ) {}

  admit({ id, message, input: { question } }: SkillRequest<Input>): Admission {
    requireAllowedContent(question);
    return {
      contextId: message.contextId ?? id,
      reserve: question.n * this.settings.PANEL_CREDITS_PER_ANSWER,
      labels: { questionType: question.type },
      status: { text: progressText(0, question) },
      metadata: {
        questionId: id,
        status: 'live',
        answered: 0,
        heads: question.n,
        answerUrl: this.links.urlOf(),
      },
      whileHeld: { status: 'awaiting_approval' },
    };
  }

  /** Answers are counted and charged while the task waits. Only the last one wakes it. */
  async run(task: TaskContext<Input>): Promise<string> {
    const { question } = task.input;
    await task.transact('publish', async (manager) => {
      await manager.insert(PublishedQuestion, {
        id: task.id,
        accountId: task.caller.accountId,
        linkToken: tokenOf(task.metadata.answerUrl as string),
        question,
        creditsPerAnswer: task.credits.reserved / question.n,
        status: 'live',
        openedAt: new Date(this.clock.now()),
      });
    });

    const lastAnswer = { type: LAST_ANSWER, key: task.id };
    const full = await task.waitFor('answers', lastAnswer, question.closesInMinutes * 60_000);
    return `${full ? 'Complete' : 'Closed at its deadline'}. GetTask has the results.`;
  }

  /** The outcome is committed by now, so `report` refuses further answers and the count is final. */
  async settle(task: SettleContext<Input>, outcome: Outcome): Promise<void> {
    const { question } = task.input;
    const { results, status } = await task.transact('close', async (manager) => {
      const results = await readResults(manager, task.id, question);
      const closed = { results, status: statusAfter(outcome, results.answered === question.n) };
      await manager.update(PublishedQuestion, task.id, closed);
      return closed;
    });

    task.progress('Closing the question', { status });
    if (status !== 'rejected') {
      task.artifact('results', [
        { data: results, mediaType: 'application/json' },
        { text: results.summary },
      ]);
    }
  }
}

function statusAfter({ state }: Outcome, full: boolean): QuestionStatus {
  if (state === 'TASK_STATE_COMPLETED') return full ? 'completed' : 'expired';
  if (state === 'TASK_STATE_CANCELED') return 'canceled';
  return state === 'TASK_STATE_REJECTED' ? 'rejected' : 'failed';
}
