import type { Type } from '@nestjs/common';
import type { DiscoveryService } from '@nestjs/core';
import { z } from 'zod';
import type { Caller } from '../../auth/caller.js';
import { requireScope } from '../../auth/scopes.js';
import type { Content } from '../../skills/content.js';
import { schemaOption } from '../../skills/schema.js';
import { type McpToolOptions, toolMethodsOf } from '../mcp-tool.decorator.js';
import { contentResult } from '../results/tool-results.js';
import { parseArguments, toInputSchema, type Tool } from './tool.js';

const optionsSchema = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,64}$/, 'Expected 1 to 64 letters, digits, "_", "." or "-"'),
  description: z.string().min(1),
  input: schemaOption.optional(),
  scopes: z.array(
    z.string().regex(/^[\w.:/-]+$/, 'Expected a scope such as "orders:read"'),
    'Expected the scopes that a caller needs, or [] to let in anyone who is signed in',
  ),
  readOnly: z.boolean().default(false),
});

type ToolMethod = (input: unknown, caller: Caller, agent?: string) => Content | Promise<Content>;

/** A method with `@McpTool`. */
export interface ModuleTool extends Tool {
  /** The class and the method, for errors at boot. */
  readonly source: string;
  /** The module that provides the class. */
  readonly module?: Type;
  readonly scopes: readonly string[];
}

/** Every `@McpTool` of the application. Each error names the method and the fix. */
export function findModuleTools(discovery: DiscoveryService): ModuleTool[] {
  for (const { metatype } of discovery.getControllers()) {
    if (metatype && toolMethodsOf(metatype.prototype as object)) {
      throw new Error(`${metatype.name} is a controller. Move its @McpTool methods to a provider.`);
    }
  }
  const hosts = new Map<object, Type | undefined>();
  for (const provider of discovery.getProviders()) {
    const host: unknown = provider.instance;
    if (typeof host !== 'object' || host === null) continue;
    const type = host.constructor;
    if (typeof type === 'function' && toolMethodsOf(type)) {
      throw new Error(`${type.name} has @McpTool on a static method. Remove "static".`);
    }
    if (!toolMethodsOf(host)) continue;
    if (!provider.isDependencyTreeStatic() || provider.isTransient) {
      throw new Error(
        `${type.name} has an @McpTool but is not a singleton. Give it and its dependencies the ` +
          "default scope, and read the caller from the method's second argument.",
      );
    }
    if (!provider.isAlias) hosts.set(host, provider.host?.metatype);
  }
  return [...hosts].flatMap(([host, module]) =>
    [...(toolMethodsOf(host) ?? [])].map(([key, options]) => ({
      ...moduleTool(host, key, options),
      module,
    })),
  );
}

function moduleTool(host: object, key: string | symbol, options: McpToolOptions): ModuleTool {
  const source = `${host.constructor.name}.${String(key)}`;
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) {
    throw new Error(`Fix the @McpTool options of ${source}:\n${z.prettifyError(parsed.error)}`);
  }
  const methods = host as Record<string | symbol, ToolMethod>;
  if (typeof methods[key] !== 'function') {
    throw new Error(`${source} is not a method. Put @McpTool on a method.`);
  }
  const { name, description, input = z.strictObject({}), scopes, readOnly } = parsed.data;
  const inputSchema = toInputSchema(input, `The input of ${source}`);
  if (inputSchema.type !== 'object') {
    throw new Error(
      `The input of ${source} must be an object. Wrap it in z.object({ … }) or its equivalent.`,
    );
  }
  return {
    source,
    scopes,
    definition: { name, description, inputSchema, annotations: { readOnlyHint: readOnly } },
    async run({ caller, agent, arguments: given, revision }) {
      scopes.forEach((scope) => requireScope(caller, scope));
      const content = await methods[key]!(await parseArguments(input, given), caller, agent.name);
      return contentResult(content, revision);
    },
  };
}
