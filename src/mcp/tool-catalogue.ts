import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { ScopeCatalogue } from '../auth/scope-catalogue.js';
import { McpSettings } from '../config/settings.js';
import { type Agent, hasModule } from '../skills/agent.js';
import { Agents } from '../skills/agents.js';
import { TasksService } from '../tasks/api/tasks.service.js';
import { findModuleTools, type ModuleTool } from './tools/module-tools.js';
import { skillTool } from './tools/skill-tool.js';
import { TaskCalls } from './tools/task-calls.js';
import { taskTools } from './tools/task-tools.js';
import type { Tool } from './tools/tool.js';

/** Each agent's tools. As on the extended card, whoever is signed in sees all of them. */
@Injectable()
export class ToolCatalogue implements OnModuleInit {
  private readonly tools = new Map<Agent, ReadonlyMap<string, Tool>>();

  constructor(
    private readonly config: McpSettings,
    private readonly discovery: DiscoveryService,
    private readonly agents: Agents,
    private readonly scopes: ScopeCatalogue,
    private readonly tasks: TasksService,
    private readonly calls: TaskCalls,
  ) {}

  onModuleInit(): void {
    if (!this.config.mcp) return;
    const { skills } = this.agents.root;
    const ofModules = findModuleTools(this.discovery);
    const ofTasks = taskTools(this.tasks, this.calls);
    requireDistinct(ofModules);
    requireFree(ofTasks, [
      ...skills.map(({ id, className }) => [id, className] as const),
      ...ofModules.map(({ definition, source }) => [definition.name, source] as const),
    ]);

    for (const agent of this.agents.all()) {
      // A tool that stands in for a skill goes where that skill goes.
      const offered = ofModules.filter(({ definition: { name }, module }) =>
        skills.some(({ id }) => id === name)
          ? agent.skills.some(({ id }) => id === name)
          : hasModule(agent, module),
      );
      // In this order, a module's tool takes the place of the skill that has its name.
      const all = [
        ...agent.skills.map((skill) => skillTool(skill, this.calls)),
        ...offered,
        ...ofTasks,
      ];
      const tools = new Map(all.map((tool) => [tool.definition.name, tool]));
      if (!agent.policy.capabilities.listTasks) tools.delete('list_tasks');
      this.tools.set(agent, tools);
    }

    for (const scope of ofModules.flatMap(({ scopes }) => scopes)) {
      this.scopes.add(scope, `Use the tools that need ${scope}`);
    }
  }

  /** By name. */
  of(agent: Agent): ReadonlyMap<string, Tool> {
    return this.tools.get(agent)!;
  }
}

function requireDistinct(tools: ModuleTool[]): void {
  const sources = new Map<string, string>();
  for (const { definition, source } of tools) {
    const twin = sources.get(definition.name);
    if (twin) {
      throw new Error(
        `${twin} and ${source} are both the MCP tool "${definition.name}". ` +
          'Rename one, or provide the class only once.',
      );
    }
    sources.set(definition.name, source);
  }
}

function requireFree(reserved: Tool[], names: (readonly [name: string, source: string])[]): void {
  for (const [name, source] of names) {
    if (reserved.some(({ definition }) => definition.name === name)) {
      throw new Error(`${source} is named "${name}", like one of Errand's MCP tools. Rename it.`);
    }
  }
}
