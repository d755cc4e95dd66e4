import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { type NodeServerResponseLike, toNodeHandler } from '@modelcontextprotocol/node';
import {
  type CallToolRequestParams,
  type CallToolResult,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller } from '../auth/caller.js';
import { httpReaderOf } from '../http/reader-of.js';
import type { Agent } from '../skills/agent.js';
import { errorResult } from './results/tool-results.js';
import { fitArguments } from './tools/fit-arguments.js';
import type { Tool, ToolCall } from './tools/tool.js';
import { createTransports } from './transport.js';

const MAX_ECHOED_NAME = 64;

/** One POST that has passed the guards. */
export interface McpRequest {
  readonly caller: Caller;
  readonly headers: IncomingHttpHeaders;
  readonly body: unknown;
  /** Whether the client reads events. If not, its answer is one JSON body, with no progress. */
  readonly streams: boolean;
}

export type McpHandler = (request: McpRequest, response: ServerResponse) => Promise<void>;

/**
 * Only this file and the transport load the MCP packages. They want a server for each request,
 * so it is the bare `Server`: `McpServer` would register and compile every tool each time.
 */
export function createHandler(
  agent: Agent,
  tools: ReadonlyMap<string, Tool>,
  heartbeatMs: number,
): McpHandler {
  const { name, version, description } = agent.policy.card;
  const definitions = Array.from(tools.values(), ({ definition }) => definition);
  const createServer = (): Server => {
    const options = { capabilities: { tools: {} }, instructions: description };
    const server = new Server({ name, version }, options);
    server.setRequestHandler('tools/list', () => ({ tools: definitions }));
    server.setRequestHandler('tools/call', ({ params }, context) =>
      callTool(agent, tools, params, context),
    );
    return server;
  };
  const { events, json } = createTransports(createServer, heartbeatMs);
  const serveEvents = toNodeHandler(events);
  const serveJson = toNodeHandler(json);

  return ({ caller, headers, body, streams }, response) => {
    // The packages get neither the token nor the Host header, which they would build a URL from.
    const { authorization: _token, host: _host, ...rest } = headers;
    // They refuse a request that does not name both types.
    rest.accept = 'application/json, text/event-stream';
    const auth = {
      token: '',
      clientId: caller.credentialId,
      scopes: [],
      extra: { caller, streams },
    };
    const request = Object.assign(Readable.from([]), { method: 'POST', headers: rest, auth });
    return (streams ? serveEvents : serveJson)(request, throughReader(response), body);
  };
}

/** Takes whatever the packages write at once, so that only the reader keeps an unread answer. */
function throughReader(response: ServerResponse): NodeServerResponseLike {
  const reader = httpReaderOf(response);
  // A result has its content twice, as blocks and as structure, and the packages copy it as they encode.
  reader.expansion = 4;
  return {
    destroyed: response.destroyed,
    on: (event, listener) => response.on(event, listener),
    writeHead: (status, headers) => response.writeHead(status, headers),
    write: (chunk) => void reader.write(chunk),
    end: (chunk): void => {
      if (chunk) reader.write(chunk);
      reader.end();
    },
  };
}

async function callTool(
  agent: Agent,
  tools: ReadonlyMap<string, Tool>,
  { name, arguments: given = {} }: CallToolRequestParams,
  { http, mcpReq }: ServerContext,
): Promise<CallToolResult> {
  const tool = tools.get(name);
  if (!tool) {
    const known = [...tools.keys()].join(', ');
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `There is no tool ${JSON.stringify(name.slice(0, MAX_ECHOED_NAME))}. Known tools: ${known}.`,
    );
  }
  const { caller, streams } = http?.authInfo?.extra as Pick<McpRequest, 'caller' | 'streams'>;
  try {
    return await tool.run({
      caller,
      agent,
      arguments: fitArguments(tool.definition.inputSchema, given),
      revision:
        http?.req?.headers.get('mcp-protocol-version') ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
      signal: mcpReq.signal,
      progress: streams ? reporterOf(mcpReq) : undefined,
    });
  } catch (error) {
    return errorResult(error, caller);
  }
}

function reporterOf(request: ServerContext['mcpReq']): ToolCall['progress'] {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return async (message) => {
    const params = { progressToken, progress: ++progress, message };
    // It fails only when the client has left, and then the signal ends the call.
    await request.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
