import { Inject } from '@nestjs/common';
import {
  ApiError,
  ERRAND_CONFIG,
  ManagementController,
  Route,
  Tasks,
  TaskSchema,
} from 'errand-a2a';
import type { Caller, ErrandConfig, Message, RouteOptions, Task } from 'errand-a2a';
import { z } from 'zod';
import { estimateInput } from '../estimates/estimate.skill.js';
import { type Estimate, estimateSchema } from '../estimates/estimate.js';
import { TEMPLATE_LIST, templateListSchema } from '../estimates/templates.js';
import { AnswerLinks } from '../questions/answer-links.js';
import { MOST_PEOPLE } from '../questions/question.js';
import { type Reasons, reasonsSchema, type Results, resultsSchema } from '../questions/results.js';
import { askInput, QuestionsService } from './questions.service.js';

const READ = 'questions:read';
const WRITE = 'questions:write';
const NO_RESULTS = ApiError('CONFLICT', 'The question is still open, or was rejected.');

const goal = estimateInput.extend({ text: z.string().optional().describe('A goal in words.') });
const asking = askInput
  .omit({ idempotencyKey: true })
  .extend({ messageId: askInput.shape.idempotencyKey });
const paged = z.object({ page: z.coerce.number().int().min(1).max(MOST_PEOPLE).default(1) });
const asTask = (operationId: string): RouteOptions => ({ operationId, gives: TaskSchema });

type ById = { id: string };

@ManagementController('questions', 'Panel')
@ApiError('TASK_NOT_FOUND', 'This account has no such question.')
export class QuestionsController {
  /** The panel's name, where it is one of several agents. A question asked by REST is its task. */
  private readonly agent?: string;

  constructor(
    private readonly questions: QuestionsService,
    private readonly tasks: Tasks,
    private readonly links: AnswerLinks,
    @Inject(ERRAND_CONFIG) { agents }: ErrandConfig,
  ) {
    this.agent = Object.keys(agents).find((name) => agents[name]!.skills.includes('ask'));
  }

  @Route('GET templates', ['templates:read'], 'List wordings', {
    operationId: 'listQuestionTemplates',
    gives: templateListSchema,
  })
  templates(): typeof TEMPLATE_LIST {
    return TEMPLATE_LIST;
  }

  @Route('POST estimate', [READ], 'Draft and price a question', {
    operationId: 'estimateQuestion',
    input: goal,
    gives: estimateSchema,
  })
  async estimate({ text, ...input }: z.output<typeof goal>, caller: Caller): Promise<Estimate> {
    const answer = await this.tasks.send(caller, { skill: 'estimate', text, input });
    return (answer as { message: Message }).message.parts.find(({ data }) => data)
      ?.data as Estimate;
  }

  @Route('POST', [WRITE], 'Ask people', { ...asTask('askQuestion'), input: asking, status: 201 })
  async ask({ messageId, ...input }: z.output<typeof asking>, caller: Caller): Promise<Task> {
    const request = { ...input, idempotencyKey: messageId };
    return (await this.questions.ask(request, caller, this.agent)).task;
  }

  @Route('GET :id', [READ], "Read a question's task", asTask('getQuestion'))
  get({ id }: ById, caller: Caller): Promise<Task> {
    return this.questions.taskOf(id, caller);
  }

  @Route('GET :id/results', [READ], 'Read what people answered', {
    operationId: 'getQuestionResults',
    gives: resultsSchema,
  })
  @NO_RESULTS
  results({ id }: ById, caller: Caller): Promise<Results> {
    return this.questions.results({ questionId: id }, caller);
  }

  @Route('GET :id/reasons', [READ], 'Read all that people wrote', {
    operationId: 'listQuestionReasons',
    input: paged,
    gives: reasonsSchema,
  })
  @NO_RESULTS
  reasons({ id, page }: ById & z.output<typeof paged>, caller: Caller): Promise<Reasons> {
    return this.questions.reasons({ questionId: id, page }, caller);
  }

  @Route('POST :id/cancel', [READ, WRITE], 'Close a question early', asTask('cancelQuestion'))
  async cancel({ id }: ById, caller: Caller): Promise<Task> {
    await this.questions.taskOf(id, caller);
    return this.tasks.cancel(caller, id);
  }

  @Route('POST :id/link', [READ, WRITE], 'Replace the link', asTask('replaceAnswerLink'))
  @ApiError('CONFLICT', 'The question is not live.')
  async replaceLink({ id }: ById, caller: Caller): Promise<Task> {
    await this.questions.taskOf(id, caller);
    await this.links.replace(id);
    return this.tasks.get(caller, id);
  }
}
