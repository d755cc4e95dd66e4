import { hasScope, Ledger, type Part, requireScope, Skill, type SkillRequest } from 'errand-a2a';
import { z } from 'zod';
import { Planner } from '../../shared/planning/planner.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { PanelSettings } from '../panel.settings.js';
import { requireAllowedContent } from '../questions/content-rules.js';
import { DEFAULT_PEOPLE, questionSchema } from '../questions/question.js';
import { draftSchema, mend } from './draft.js';
import { draftGoal, type Understanding } from './drafter.js';
import { describeEstimate, type Estimate } from './estimate.js';
import { TEMPLATE_IDS, TEMPLATES } from './templates.js';
import { typeOfWording } from './wording.js';

export const estimateInput = z.object({
  question: draftSchema.strict().optional().describe('A question to check. It may be unfinished.'),
  template: z.enum(TEMPLATE_IDS).optional().describe('Fills in what `question` leaves out.'),
});
type Request = SkillRequest<z.output<typeof estimateInput>>;

@Skill({
  id: 'estimate',
  name: 'Estimate a question',
  description:
    'Drafts a question from a goal in text, or checks the one that you send, and gives its ' +
    'price. It never spends. Show the price to your user before you ask.',
  tags: ['survey', 'research'],
  examples: [
    'Which name sounds most like a bakery: Crumb & Co or Steelworks?',
    'Ask 100 people to rank these by taste: rye, spelt, wheat',
  ],
  input: estimateInput,
  selectedBy: 'question',
  // It changes nothing, so a credential that may only read can use it.
  scopes: { read: 'questions:read', write: 'questions:read' },
})
export class EstimateSkill {
  constructor(
    private readonly planner: Planner,
    private readonly ledger: Ledger,
    private readonly settings: PanelSettings,
  ) {}

  async reply(request: Request): Promise<Part[]> {
    const estimate = await this.check(request, await this.understand(request));
    return [
      { text: describeEstimate(estimate) },
      { data: estimate, mediaType: 'application/json' },
    ];
  }

  private async understand(request: Request): Promise<Understanding> {
    const { question, template } = request.input;
    if (!question && !template) return draftGoal(this.planner, request);
    if (template) requireScope(request.caller, 'templates:read');
    return {
      draft: { ...(template && TEMPLATES[template].question), ...question },
      remark: request.text.trim() && 'Used the question or template, and left the text unread.',
    };
  }

  private async check({ caller }: Request, understood: Understanding): Promise<Estimate> {
    const { draft: given, remark, problem } = understood;
    const problems = problem ? [problem] : [];
    if (!given) return { ready: false, fixes: [], problems };

    const likelyType = given.options?.length ? undefined : typeOfWording(new Phrase(given.text));
    const { draft, fixes } = mend(given, likelyType);
    requireAllowedContent(draft);

    const { data, error } = questionSchema.safeParse(draft);
    const issues = error?.issues ?? [];
    problems.push(...issues.map(({ path, message }) => `${path.join('.')}: ${message}.`));
    const question = data ?? { ...draft, n: draft.n ?? DEFAULT_PEOPLE };
    const countable = !issues.some(({ path }) => path[0] === 'n');
    const credits = countable ? question.n * this.settings.PANEL_CREDITS_PER_ANSWER : undefined;
    const priced = credits !== undefined && hasScope(caller, 'account:read');
    return {
      ready: problems.length === 0,
      question,
      fixes: remark ? [remark, ...fixes] : fixes,
      problems,
      credits,
      price: priced ? await this.ledger.priceOf(caller.accountId, credits) : undefined,
    };
  }
}
