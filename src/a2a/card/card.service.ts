import { Inject, Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { SignInSchemes } from '../../auth/oauth/discovery/sign-in-schemes.js';
import { RateLimiter } from '../../auth/rate-limiter.js';
import { A2aSettings } from '../../config/settings.js';
import type {
  AgentCard,
  AgentExtension,
  AgentInterface,
  AgentSkill,
} from '../../protocol/agent-card.js';
import { A2A_VERSIONS } from '../../protocol/operations.js';
import type { Agent } from '../../skills/agent.js';
import type { RegisteredSkill } from '../../skills/registered-skill.js';
import { JSON_RPC_PATH, REST_PATH } from '../calls/routes.js';
import { GrpcListener } from '../grpc/grpc-listener.js';
import { CardSecurity } from './card-security.js';
import { CardSigner } from './card-signer.js';
import { limitsExtension, skillInputExtensions } from './own-extensions.js';

/** Builds each agent's card from its policy and its skills. */
@Injectable()
export class CardService {
  private readonly publicCards = new Map<Agent, AgentCard>();

  constructor(
    private readonly config: A2aSettings,
    private readonly rateLimiter: RateLimiter,
    private readonly signIn: SignInSchemes,
    private readonly signer: CardSigner,
    // The class's own type needs gRPC's packages, which an application may not have.
    @Inject(GrpcListener) private readonly grpc: { readonly address?: string },
  ) {}

  /** Options and skills are fixed at boot, so this is the same object until the key is rotated. */
  publicCard(agent: Agent): Promise<AgentCard> {
    const card = this.publicCards.get(agent) ?? this.build(agent, publicSkills(agent), []);
    this.publicCards.set(agent, card);
    return this.signer.sign(card);
  }

  /** The card with the hidden skills and this caller's limits. */
  extendedCard(agent: Agent, caller: Caller): Promise<AgentCard> {
    const callsPerMinute = this.rateLimiter.limitOf(caller, agent.ratePolicy);
    const limits = limitsExtension(caller, callsPerMinute, agent, this.config.maxBodyBytes);
    return this.signer.sign(this.build(agent, agent.skills, [limits]));
  }

  private build(
    agent: Agent,
    skills: readonly RegisteredSkill[],
    extra: AgentExtension[],
  ): AgentCard {
    const { policy } = agent;
    const { streaming, pushNotifications } = policy.capabilities;
    const extensions = [...policy.extensions, ...skillInputExtensions(skills), ...extra];
    const security = new CardSecurity(this.signIn.offers(), scopesOfSkills(skills));
    return {
      ...policy.card,
      supportedInterfaces: this.interfaces(agent),
      capabilities: {
        streaming,
        pushNotifications,
        extendedAgentCard: true,
        ...(extensions.length > 0 && { extensions }),
      },
      securitySchemes: security.schemes,
      securityRequirements: security.requirements([]),
      defaultInputModes: union(skills.map(({ inputModes }) => inputModes)),
      defaultOutputModes: union(skills.map(({ outputModes }) => outputModes)),
      skills: skills.map((skill) => toAgentSkill(skill, security)),
    };
  }

  /** In order of preference: the newest version first, and JSON-RPC, REST, gRPC within each. */
  private interfaces({ name, path, policy: { versions } }: Agent): AgentInterface[] {
    const base = this.config.publicUrl + path;
    return A2A_VERSIONS.filter((version) => versions.includes(version)).flatMap((version) => {
      const urls = {
        JSONRPC: `${base}/${JSON_RPC_PATH}`,
        'HTTP+JSON': `${base}/${REST_PATH}`,
        GRPC: version === '1.0' ? this.grpc.address : undefined,
      };
      return Object.entries(urls).flatMap(([protocolBinding, url]) => {
        // gRPC has one address for all agents.
        const selected = protocolBinding === 'GRPC' && name !== undefined && { tenant: name };
        return url ? [{ url, protocolBinding, ...selected, protocolVersion: version }] : [];
      });
    });
  }
}

function toAgentSkill(skill: RegisteredSkill, security: CardSecurity): AgentSkill {
  const { id, name, description, tags, examples, inputModes, outputModes } = skill;
  return {
    id,
    name,
    description,
    tags,
    ...(examples.length > 0 && { examples }),
    inputModes,
    outputModes,
    securityRequirements: security.requirements(scopesOfSkills([skill])),
  };
}

/** The skills that anyone may know about. */
export function publicSkills({ skills }: Agent): RegisteredSkill[] {
  return skills.filter(({ hidden }) => !hidden);
}

/** The scopes that it takes to use these skills. */
export function scopesOfSkills(skills: readonly RegisteredSkill[]): string[] {
  return [...new Set(skills.flatMap(({ scopes }) => [scopes.read, scopes.write, ...scopes.uses]))];
}

/** The card requires at least one mode, also when every skill is hidden. */
function union(modes: string[][]): string[] {
  return modes.length > 0 ? [...new Set(modes.flat())] : ['text/plain'];
}
