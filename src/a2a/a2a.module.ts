import { Module, type OnModuleInit } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService } from '@nestjs/core';
import { AuthModule } from '../auth/auth.module.js';
import { ProviderKeys } from '../auth/oauth/server/provider-keys.js';
import { A2aSettings } from '../config/settings.js';
import { NotificationBuilder } from '../push/delivery/notification-builder.js';
import { PushModule } from '../push/push.module.js';
import { SkillsModule } from '../skills/skills.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { AgentSkillsController } from './agent-skills/agent-skills.controller.js';
import { AgentSkills } from './agent-skills/agent-skills.js';
import { Negotiator } from './calls/negotiator.js';
import { CardSigner } from './card/card-signer.js';
import { CardService } from './card/card.service.js';
import { GrpcListener } from './grpc/grpc-listener.js';
import { Dispatcher } from './http/dispatcher.js';
import { EventStreams } from './http/event-streams.js';
import { JsonRpcController } from './json-rpc/json-rpc.controller.js';
import { DocsService } from './openapi/docs.service.js';
import { RestController } from './rest/rest.controller.js';
import { UnknownRouteController } from './rest/unknown-route.controller.js';
import { A2aGateway } from './service/a2a-gateway.js';
import { A2aService } from './service/a2a.service.js';
import { GrpcBinding } from './service/grpc-binding.js';
import { V03_JSON_RPC } from './v03/json-rpc.dialect.js';
import { CardController } from './well-known/card.controller.js';

/**
 * The protocol edge of every agent: the card, JSON-RPC and REST in both versions, gRPC, Swagger and
 * Agent Skills. Import it to inject {@link A2aGateway}.
 */
@Module({
  imports: [DiscoveryModule, AuthModule, SkillsModule, TasksModule, PushModule],
  // Routes are tried in this order: the busiest first, and the catch-all after the other REST ones.
  controllers: [
    JsonRpcController,
    RestController,
    UnknownRouteController,
    CardController,
    AgentSkillsController,
  ],
  providers: [
    A2aGateway,
    A2aService,
    Negotiator,
    CardService,
    CardSigner,
    ProviderKeys,
    Dispatcher,
    EventStreams,
    DocsService,
    GrpcBinding,
    {
      provide: GrpcListener,
      useFactory: (config: A2aSettings) => GrpcListener.open(config),
      inject: [A2aSettings],
    },
    {
      provide: AgentSkills,
      useFactory: (discovery: DiscoveryService) => AgentSkills.discover(discovery),
      inject: [DiscoveryService],
    },
  ],
  exports: [A2aGateway],
})
export class A2aModule implements OnModuleInit {
  constructor(private readonly notifications: NotificationBuilder) {}

  onModuleInit(): void {
    this.notifications.useTaskEncoder('0.3', V03_JSON_RPC.task);
  }
}
