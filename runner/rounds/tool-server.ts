/** The loopback server that sessions and runs call: the MCP tools, a pre-push hook's question, and a run's reports. */
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { decodeJson } from '@steward/protocol';
import { toolsForTurn } from '../conversations/tools.ts';
import { hasCode, messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { judgeAgentsPush } from '../publish/hold.ts';
import { RUN_STATUSES, RUNS_PATH, runReport } from '../runs/report.ts';
import { NO_ROUND } from './tool-access.ts';
import { toolsFor } from './tools.ts';

const BODY_BYTES = 1024 * 1024;
/** Below the range that systems hand to outgoing connections, so that it is still free after a restart. */
const PORTS = { from: 20_000, to: 32_000 };
const PORT_TRIES = 50;

async function serve(parts: Parts, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const caller = parts.tools.callerOf(request.headers.authorization);
  const isAdmitted = request.url === RUNS_PATH ? parts.runs.admits(request.headers.authorization) : caller !== null;
  if (!isAdmitted) return response.writeHead(401).end();
  if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end();
  if (!(Number(request.headers['content-length']) <= BODY_BYTES)) return response.writeHead(413).end();

  const body = await text(request);
  if (request.url === RUNS_PATH || !caller) {
    const answer = await parts.runs.hear(decodeJson(runReport, body));
    return response.writeHead(RUN_STATUSES[answer]).end(answer);
  }
  if (request.url === '/pre-push') {
    const instruction = await judgeAgentsPush(parts, caller, body);
    return response.writeHead(instruction ? 409 : 200).end(instruction ?? '');
  }
  if (request.url !== '/mcp') return response.writeHead(404).end();
  const tools = await (caller.round === NO_ROUND ? toolsForTurn(parts, caller.taskId) : toolsFor(parts, caller));
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on('close', () => void tools.close());
  await tools.connect(transport);
  return transport.handleRequest(request, response, JSON.parse(body));
}

/** Listens on `lastPort` if it can, since live sessions know no other. */
export async function startToolServer(parts: Parts, lastPort: number | null): Promise<Server> {
  const server = createServer((request, response) => {
    serve(parts, request, response).catch((error: unknown) => {
      // A parser's message would quote what the agent sent.
      const cause = error instanceof SyntaxError ? 'malformed JSON' : messageOf(error);
      parts.log.error({ cause }, 'a session’s call failed');
      if (!response.headersSent) response.writeHead(500);
      response.end();
    });
  });
  for (let tries = 1; ; tries += 1) {
    parts.tools.port = tries === 1 && lastPort ? lastPort : randomInt(PORTS.from, PORTS.to);
    try {
      await once(server.listen(parts.tools.port, '127.0.0.1'), 'listening');
      return server;
    } catch (error) {
      if (!hasCode(error, 'EADDRINUSE') || tries === PORT_TRIES) throw error;
    }
  }
}
