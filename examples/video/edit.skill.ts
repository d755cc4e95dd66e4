import {
  type Admission,
  invalidParams,
  type Outcome,
  Refusal,
  type SettleContext,
  Skill,
  type SkillRequest,
  type TaskContext,
} from 'errand-a2a';
import { z } from 'zod';
import { newLinkToken } from '../shared/link-token.js';
import { Planner } from '../shared/planning/planner.js';
import { tally } from './editing/commands.js';
import { BATCH_COST, EDIT_TOOLS, EditRun } from './editing/edit-run.js';
import { Listener } from './editing/listener.js';
import { INSTRUCTIONS } from './know-how.js';
import { NO_SUCH_PROJECT, Projects } from './projects/projects.service.js';
import { SAMPLE, SampleProject } from './projects/sample-project.js';
import { followRules } from './rules/follow-rules.js';
import { VideoSettings } from './video-settings.js';
import { SCOPE, SERVER_RUNS } from './video.policy.js';

const MAX_BRIEF_LENGTH = 8000;
const TOO_LONG = `A brief has up to ${MAX_BRIEF_LENGTH} characters.`;
const NO_BRIEF = 'Describe the edit in a text part.';
const NO_PROJECT =
  "Name the project in the message's metadata, a data part or its contextId. " +
  'To make one, call POST /v1/projects or the MCP tool create_project.';

const input = z
  .object({
    projectId: z
      .string()
      .nullish()
      .describe(`The project to edit, or "${SAMPLE}" to try it out. The default is the contextId.`),
  })
  .meta({ examples: [{ projectId: SAMPLE }] });
type Input = z.output<typeof input>;

@Skill({
  id: 'edit',
  name: 'Edit a video project',
  description:
    'Edits a video project from a brief: cuts silences, trims, changes speed and volume, ' +
    'reframes, and adds titles and captions. Create the project and upload its media first.',
  tags: ['video', 'editing', 'captions'],
  examples: [
    'Cut the silences and add bold captions.',
    'Keep the first minute and make it square.',
  ],
  input,
  selectedBy: 'projectId',
  scopes: { read: SCOPE, write: SCOPE },
  rateLimit: 20,
})
export class EditSkill {
  constructor(
    private readonly projects: Projects,
    private readonly sample: SampleProject,
    private readonly listener: Listener,
    private readonly planner: Planner,
    private readonly settings: VideoSettings,
  ) {}

  async admit(request: SkillRequest<Input>): Promise<Admission> {
    if (request.text.trim() === '') throw invalid('message.parts', NO_BRIEF);
    if ([...request.text].length > MAX_BRIEF_LENGTH) throw invalid('message.parts', TOO_LONG);
    const isSample = request.input.projectId === SAMPLE;
    const named = request.input.projectId || request.message.contextId;
    const projectId = isSample ? this.sample.idFor(request.caller) : named;
    if (!projectId) throw invalid('projectId', NO_PROJECT);
    await this.requireServerRuns(request);
    const project = await this.projects.find(request.caller, projectId);
    if (!project && !isSample) throw invalid('projectId', NO_SUCH_PROJECT);

    const editorUrl = this.projects.editorUrl(project ?? { linkToken: newLinkToken() });
    return {
      contextId: projectId,
      exclusive: `video:${projectId}`,
      labels: { project: projectId },
      reserve: BATCH_COST,
      metadata: { projectId, editorUrl, applied: 0, attempted: 0 },
      status: { state: 'TASK_STATE_SUBMITTED' },
    };
  }

  async run(task: TaskContext<Input>): Promise<string> {
    const lack = task.input.projectId === SAMPLE ? await this.sample.ensure(task) : null;
    task.progress('Reading the brief.');
    const run = new EditRun(task, this.projects, this.listener);
    const references = await task.references();
    const answer = await this.planner.run(task, {
      instructions: INSTRUCTIONS,
      tools: EDIT_TOOLS,
      context: run,
      references,
      byRules: () => followRules(run, task.text, references),
    });

    const { credits } = await task.account();
    task.artifact('Edited project', {
      projectId: task.contextId,
      editorUrl: task.metadata.editorUrl,
      ...tally(run.outcomes),
      commands: run.outcomes,
      creditsLeft: credits.available + task.credits.remaining,
    });
    // Whatever a model says, the caller hears of each command that was not applied.
    const unsaid = run.outcomes.filter(({ applied, note }) => !applied && !answer.includes(note));
    return [answer, ...unsaid.map(({ note }) => note), ...(lack ? [lack] : [])].join(' ');
  }

  /** A cancel can land between a batch's commit and its report, so the count is put right here. */
  async settle(task: SettleContext<Input>, { state }: Outcome): Promise<void> {
    if (state === 'TASK_STATE_COMPLETED') return;
    const unreported = await task.step('count', async () => {
      const batches = await this.projects.batchesOf({ projectId: task.contextId, taskId: task.id });
      const { applied } = tally(batches.flatMap(({ outcomes }) => outcomes));
      const attempted = Number(task.metadata.attempted) + (batches[0]?.outcomes.length ?? 0);
      return applied > Number(task.metadata.applied) && { applied, attempted };
    });
    if (unreported) task.progress('Stopped after a whole batch.', unreported);
  }

  private async requireServerRuns(request: SkillRequest): Promise<void> {
    const refusal = (reason: string, message: string): Refusal =>
      new Refusal(reason, message, { httpStatus: 403 });
    if (request.caller.test) {
      throw refusal('TEST_KEY_CANNOT_SPEND', 'A run spends real credits. Use a live key.');
    }
    const { plan, features } = await request.account();
    const plans = this.settings.VIDEO_PLANS;
    if (!plans.includes(plan.toLowerCase())) {
      throw refusal('NOT_ENTITLED', `Runs need one of these plans: ${plans.join(', ')}.`);
    }
    if (!features[SERVER_RUNS]) {
      throw refusal('NOT_OPTED_IN', `Turn on "${SERVER_RUNS}" in the account's settings first.`);
    }
  }
}

function invalid(field: string, description: string): Error {
  return invalidParams({ field, description });
}
