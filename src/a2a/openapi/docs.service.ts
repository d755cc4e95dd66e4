import { Controller, Injectable, type OnModuleInit, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import type { Request } from 'express';
import { SignInSchemes } from '../../auth/oauth/discovery/sign-in-schemes.js';
import { isManagementController } from '../../auth/route.decorators.js';
import { A2aSettings } from '../../config/settings.js';
import { ErrandRouter } from '../../http/mount/errand-router.js';
import type { Agent } from '../../skills/agent.js';
import { Agents } from '../../skills/agents.js';
import { REST_PATH } from '../calls/routes.js';
import { publicSkills, scopesOfSkills } from '../card/card.service.js';
import { RestController } from '../rest/rest.controller.js';
import { describeOAuth } from './oauth-docs.js';
import { describeSkills, withFreshMessageId } from './skill-docs.js';
import { describable, swaggerHost } from './swagger-host.js';

const ROUTES_OF = {
  streaming: /:(stream|subscribe)$/,
  pushNotifications: /\/pushNotificationConfigs/,
  listTasks: /\/tasks$/,
};

/**
 * Serves Swagger for each agent's REST binding and for the management API. Each document is built
 * when it is first asked for.
 */
@Injectable()
export class DocsService implements OnModuleInit {
  constructor(
    private readonly config: A2aSettings,
    private readonly router: ErrandRouter,
    private readonly discovery: DiscoveryService,
    private readonly agents: Agents,
    private readonly signIn: SignInSchemes,
  ) {}

  onModuleInit(): void {
    const { docsPath, card } = this.config;
    if (docsPath === false) return;
    this.serve(`${docsPath}/management`, `${card.name} management API`, () => this.management());
    for (const agent of this.agents.all()) {
      const { path, policy } = agent;
      if (!policy.versions.includes('1.0')) continue;
      this.serve(`${path}/${docsPath}`, policy.card.name, () => this.protocol(agent));
    }
  }

  private serve(path: string, title: string, build: () => OpenAPIObject): void {
    SwaggerModule.setup(path, swaggerHost(this.router.adapter, []), build, {
      raw: ['json'],
      customSiteTitle: title.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`),
      customCss: '.swagger-ui .topbar { display: none }',
      swaggerOptions: { validatorUrl: null, requestInterceptor: withFreshMessageId },
      patchDocumentOnRequest: (request, _response, document) =>
        (request as Request).path.endsWith('.js') ? this.forPage(document) : document,
    });
  }

  /** The page calls the origin that it was opened at, since a browser would block any other. */
  private forPage(document: OpenAPIObject): OpenAPIObject {
    const servers = document.servers?.map(({ url }) => ({ url: new URL(url).pathname }));
    return { ...document, servers };
  }

  private protocol(agent: Agent): OpenAPIObject {
    const { card, capabilities } = agent.policy;
    const rest = describable(RestController);
    Controller(REST_PATH)(rest);
    const about = `${card.description}\n\nThis is the agent's HTTP+JSON binding of A2A 1.0.`;
    const document = this.describe(agent, [rest], card.name, about, (_class, method) => method);
    for (const [capability, routes] of Object.entries(ROUTES_OF)) {
      if (capabilities[capability as keyof typeof ROUTES_OF]) continue;
      const offered = Object.entries(document.paths).filter(([path]) => !routes.test(path));
      document.paths = Object.fromEntries(offered);
    }
    const skills = publicSkills(agent);
    describeSkills(document, skills, agent.selector.fallback);
    describeOAuth(document, this.signIn.offers(), scopesOfSkills(skills));
    return document;
  }

  private management(): OpenAPIObject {
    const controllers = this.discovery
      .getControllers()
      .map(({ metatype }) => metatype as Type)
      .filter(isManagementController)
      .map(describable);
    const document = this.describe(
      this.agents.root,
      controllers,
      `${this.config.card.name} management API`,
      'For those who run the agent or hold an account on it.',
      (controller, method) => `${controller.replace(/Controller$/, '')}_${method}`,
    );
    describeOAuth(document, this.signIn.offers(), this.signIn.managingScopes());
    return document;
  }

  private describe(
    { path, policy }: Agent,
    controllers: Type[],
    title: string,
    description: string,
    operationIdFactory: (controller: string, method: string) => string,
  ): OpenAPIObject {
    const base = new DocumentBuilder()
      .setOpenAPIVersion('3.1.0')
      .setTitle(title)
      .setDescription(description)
      .setVersion(policy.card.version)
      .addServer(this.config.publicUrl + path)
      .addBearerAuth({ type: 'http', bearerFormat: 'API key', description: 'Paste an API key.' })
      .build();
    const host = swaggerHost(this.router.adapter, controllers);
    return SwaggerModule.createDocument(host, base, {
      operationIdFactory,
      autoTagControllers: false,
    });
  }
}
