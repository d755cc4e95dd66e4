import type { CallToolResult, Tool as ToolDefinition } from '@modelcontextprotocol/server';
import type { Caller } from '../../auth/caller.js';
import type { Agent } from '../../skills/agent.js';
import { jsonSchemaOf, parseWith, type Schema } from '../../skills/schema.js';

/** One call of a tool. */
export interface ToolCall {
  readonly caller: Caller;
  readonly agent: Agent;
  readonly arguments: Record<string, unknown>;
  /** The revision of MCP that the client speaks. Revisions are dates, and sort as text. */
  readonly revision: string;
  /** Aborted when the client has left. It may end a wait, and never the work. */
  readonly signal: AbortSignal;
  /** Present when the client asked for progress. */
  readonly progress?: (message: string) => Promise<void>;
}

/** A tool as it is listed, and what it does. Built once, and shared by all calls. */
export interface Tool {
  readonly definition: ToolDefinition;
  run(call: ToolCall): Promise<CallToolResult>;
}

export type InputSchema = ToolDefinition['inputSchema'];

/** The JSON Schema of a tool's arguments. Its `type` is `object` unless the schema says otherwise. */
export function toInputSchema(schema: Schema, subject = "A tool's input"): InputSchema {
  return { type: 'object', ...jsonSchemaOf(schema, subject) };
}

/** The checked arguments, or the error that names each one that is wrong. */
export function parseArguments<Output>(schema: Schema<Output>, given: unknown): Promise<Output> {
  return parseWith(schema, given, 'arguments');
}
