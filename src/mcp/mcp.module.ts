import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { SkillsModule } from '../skills/skills.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { McpController } from './mcp.controller.js';
import { ToolCatalogue } from './tool-catalogue.js';
import { TaskCalls } from './tools/task-calls.js';

/** MCP at `/mcp` of each agent: every skill as a tool, over the same tasks as A2A. */
@Module({
  imports: [DiscoveryModule, SkillsModule, TasksModule],
  controllers: [McpController],
  providers: [ToolCatalogue, TaskCalls],
})
export class McpModule {}
