import { fileURLToPath } from 'node:url';
import type { Type } from '@nestjs/common';
import type { DiscoveryService } from '@nestjs/core';
import { type Agent, hasModule } from '../../skills/agent.js';
import { AgentSkillSources } from './provide-agent-skills.js';
import { badSkillFile, parseSkillFile, readSkillFolder, type SkillFile } from './skill-file.js';

/** The SKILL.md files that the application's modules ship, by name. They are read once, at boot. */
export class AgentSkills {
  private readonly shipped: { file: SkillFile; module?: Type }[] = [];

  static async discover(discovery: DiscoveryService): Promise<AgentSkills> {
    const skills = new AgentSkills();
    for (const { instance, host } of discovery.getProviders()) {
      if (!(instance instanceof AgentSkillSources)) continue;
      for (const [index, source] of instance.sources.entries()) {
        const origin = `number ${index + 1} of ${host?.name}`;
        for (const file of await read(source, origin)) skills.add(file, origin, host?.metatype);
      }
    }
    return skills;
  }

  /** In order of name, so that every replica serves the same index. */
  of(agent: Agent): SkillFile[] {
    const offered = this.shipped.filter(({ module }) => hasModule(agent, module));
    const byName = new Map(offered.map(({ file }) => [file.name, file]));
    return [...byName.keys()].sort().map((name) => byName.get(name)!);
  }

  private add(file: SkillFile, origin: string, module?: Type): void {
    const namesake = this.shipped.find((each) => each.file.name === file.name)?.file;
    if (namesake && namesake.digest !== file.digest) {
      throw badSkillFile(origin, `Another is also named ${file.name}. Rename one of them.`);
    }
    this.shipped.push({ file, module });
  }
}

async function read(source: string | URL, origin: string): Promise<SkillFile[]> {
  if (typeof source === 'string') return [parseSkillFile(Buffer.from(source), origin)];
  return readSkillFolder(fileURLToPath(source));
}
