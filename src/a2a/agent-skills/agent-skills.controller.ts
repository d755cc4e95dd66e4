import { Get, Options, Param, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { ErrandController, Public } from '../../auth/route.decorators.js';
import { PublicAddress } from '../../config/settings.js';
import { addressedAgent, forEachAgent } from '../../http/mount/agent-routes.js';
import { A2aError } from '../../protocol/errors.js';
import type { Agent } from '../../skills/agent.js';
import { Agents } from '../../skills/agents.js';
import { allowReading, PublicDocument } from '../http/public-document.js';
import { AgentSkills } from './agent-skills.js';
import { SKILL_FILE } from './skill-file.js';

const BASE = '.well-known/agent-skills';
const FORMAT = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

/** After a deployment, a cached file would fail the digest in a fresh index, or the reverse. */
const REVALIDATE = 'public, no-cache';

/** What one agent publishes. */
interface Documents {
  readonly index: PublicDocument;
  readonly files: ReadonlyMap<string, PublicDocument>;
}

/** Serves each agent's Agent Skills in discovery format 0.2.0. */
@ErrandController(forEachAgent(BASE))
@Public()
export class AgentSkillsController {
  private readonly documents = new Map<Agent, Documents>();

  constructor(
    private readonly config: PublicAddress,
    private readonly agents: Agents,
    private readonly published: AgentSkills,
  ) {}

  @Get('index.json')
  list(@Req() request: Request, @Res() response: Response): void {
    this.documentsOf(this.agents.select(addressedAgent(request))).index.send(response);
  }

  @Get(`:name/${SKILL_FILE}`)
  read(@Param('name') name: string, @Req() request: Request, @Res() response: Response): void {
    const agent = this.agents.select(addressedAgent(request));
    const file = this.documentsOf(agent).files.get(name);
    if (file) return file.send(response);
    throw new A2aError('NOT_FOUND', `No such skill. ${agent.path}/${BASE}/index.json lists them.`);
  }

  @Options(['index.json', `:name/${SKILL_FILE}`])
  preflight(@Res() response: Response): void {
    allowReading(response);
  }

  private documentsOf(agent: Agent): Documents {
    if (!this.documents.has(agent)) this.documents.set(agent, this.build(agent));
    return this.documents.get(agent)!;
  }

  private build(agent: Agent): Documents {
    const files = new Map<string, PublicDocument>();
    const skills = this.published.of(agent).map(({ name, description, digest, bytes }) => {
      files.set(name, new PublicDocument(bytes, 'text/markdown', REVALIDATE));
      const url = `${this.config.publicUrl}${agent.path}/${BASE}/${name}/${SKILL_FILE}`;
      return { name, type: 'skill-md', description, url, digest };
    });
    return { files, index: PublicDocument.json({ $schema: FORMAT, skills }, REVALIDATE) };
  }
}
