import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { RateLimiter } from '../../auth/rate-limiter.js';
import type { AgentPolicy } from '../../config/agent.options.js';
import { A2aError, invalidParams } from '../../protocol/errors.js';
import type { A2aVersion } from '../../protocol/operations.js';
import type { Agent } from '../../skills/agent.js';
import { Agents } from '../../skills/agents.js';

/** Who is calling, and on what terms. Every binding makes one for each call. */
export interface Call {
  readonly caller: Caller;
  /** The name of the agent that is called. Without one, the root is. */
  readonly agent?: string;
  /** The version whose shapes the call uses. */
  readonly version: A2aVersion;
  /** The URIs of the extensions that the call activated. */
  readonly extensions: readonly string[];
}

const MAX_ECHOED_VERSION = 32;

/** An `A2A-Version` without its patch number, which plays no part in negotiation. */
export function majorMinor(version: string): string {
  return /^(\d+\.\d+)\.\d+$/.exec(version)?.[1] ?? version;
}

/** The agent of the address, or else of the `tenant`. A wrong one is refused once the call has counted. */
export function calledAgent(agents: Agents, addressed: string | undefined, tenant: unknown): Agent {
  return agents.find(addressed ?? (typeof tenant === 'string' ? tenant : undefined)) ?? agents.root;
}

/** Holds a call's tenant, version and extensions against what its agent offers. */
@Injectable()
export class Negotiator {
  constructor(
    private readonly agents: Agents,
    private readonly limiter: RateLimiter,
  ) {}

  /** Counts and settles a 1.0 call that does not come through the HTTP guards. */
  admit(caller: Caller, tenant: unknown, announced?: string, requested?: string): Call {
    const agent = calledAgent(this.agents, undefined, tenant);
    this.limiter.consumeCall(caller, agent.ratePolicy);
    this.check(agent, tenant, announced, '1.0');
    const extensions = this.activate(agent, requested);
    return { caller, agent: agent.name, version: '1.0', extensions };
  }

  /** Refuses a wrong `tenant`, and a version that is off: the one announced, or that of the shapes. */
  check(agent: Agent, tenant: unknown, announced?: string, spoken?: A2aVersion): void {
    const { policy } = agent;
    this.checkTenant(agent, tenant);
    if (announced === undefined) {
      requireVersion(policy, '0.3', 'A call without A2A-Version counts as 0.3, which');
    } else {
      const version = majorMinor(announced);
      requireVersion(policy, version, `A2A ${version.slice(0, MAX_ECHOED_VERSION)}`);
    }
    if (spoken) requireVersion(policy, spoken, `This method belongs to A2A ${spoken}, which`);
  }

  /** The declared extensions among a comma-separated list. Unknown ones are ignored. */
  activate({ policy }: Agent, requested: string | undefined): string[] {
    const uris = requested?.split(',').map((uri) => uri.trim()) ?? [];
    const active: string[] = [];
    for (const { uri, required } of policy.extensions) {
      if (uris.includes(uri)) active.push(uri);
      else if (required) throw extensionRequired(uri);
    }
    return active;
  }

  /** A `tenant` must be this agent's name. It means nothing where the root is alone. */
  private checkTenant({ name }: Agent, tenant: unknown): void {
    if ((tenant ?? '') === '' || tenant === name || this.agents.names().length === 0) return;
    const description =
      name === undefined
        ? `must be left out, or name one of the agents: ${this.agents.names().join(', ')}`
        : `must be left out, or be "${name}", since this call is for that agent`;
    throw invalidParams({ field: 'tenant', description });
  }
}

function requireVersion({ versions }: AgentPolicy, version: string, subject: string): void {
  if (versions.includes(version as A2aVersion)) return;
  throw new A2aError(
    'VERSION_NOT_SUPPORTED',
    `${subject} is not served here. Use A2A-Version: ${versions.join(' or ')}.`,
    { metadata: { supportedVersions: versions.join(',') } },
  );
}

function extensionRequired(uri: string): A2aError {
  return new A2aError(
    'EXTENSION_SUPPORT_REQUIRED',
    `This agent requires the extension ${uri}. List it in A2A-Extensions (in 0.3, X-A2A-Extensions).`,
    { metadata: { uri } },
  );
}
