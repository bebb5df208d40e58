import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { makeSandbox, startFakeModel } from '@steward/testkit';
import { expect } from 'vitest';
import { z } from 'zod';
import { claude } from './index.ts';

const PANE_FORMAT = '#{pane_pid} #{pane_dead} #{pane_in_mode} #{cursor_x} #{cursor_y}';
export const TOKEN = 'made-up-round-token';

/** Stands in for the runner's `finish` tool. */
async function startTools() {
  const calls = [];
  const server = createServer(async (request, response) => {
    const tools = new McpServer({ name: 'steward', version: '1' });
    tools.registerTool('finish', { inputSchema: { summary: z.string() } }, ({ summary }) => {
      calls.push({ summary, authorization: request.headers.authorization });
      return { content: [{ type: 'text', text: 'Recorded.' }] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await tools.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { calls, server, url: `http://127.0.0.1:${server.address().port}/mcp` };
}

/** A host with the real CLI and real tmux, a fake model, and these settings of the user's own. */
export async function startHost({ settings = {}, subscription = false } = {}) {
  const model = await startFakeModel();
  const tools = await startTools();
  const sandbox = makeSandbox({ modelUrl: model.url, subscription });
  const repository = sandbox.makeRepository('app', { remote: false });
  const settingsFile = path.join(sandbox.env.CLAUDE_CONFIG_DIR, 'settings.json');
  fs.writeFileSync(settingsFile, JSON.stringify(settings));
  const tmux = async (...args) =>
    (await promisify(execFile)('tmux', ['-u', '-f', '/dev/null', ...args], { env: sandbox.env })).stdout;

  async function start({
    steps = [],
    cwd = repository.path,
    wrapper = [],
    byHand = false,
    size = [160, 50],
    ...options
  } = {}) {
    const { sessionId = randomUUID(), env = sandbox.env } = options;
    const folder = path.join(sandbox.root, `Round's "folder", [$x] (${sessionId.slice(0, 8)})`);
    const talk = model.conversation(sessionId).script(...steps);
    const defaults = { resume: false, prompt: `Work on ${sessionId}`, model: null, permissionMode: null };
    const request = { ...defaults, attributionOff: true, tools: { url: tools.url, token: TOKEN }, ...options };
    const launch = claude.launch({ ...request, folder, cwd, sessionId, env });
    fs.mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(launch.files)) fs.writeFileSync(path.join(folder, name), text);
    const follower = claude.follow({
      env,
      since: 0,
      ...(byHand ? { folder: null, sessionId: null } : { folder, sessionId }),
    });
    const variables = Object.entries({ ...launch.env, TERM: 'tmux-256color' }).map((pair) => pair.join('='));
    const window = ['-d', '-P', '-F', '#{pane_id}', '-x', String(size[0]), '-y', String(size[1]), '-c', cwd];
    const command = ['env', '-i', ...variables, ...wrapper, ...(byHand ? ['claude', request.prompt] : launch.argv)];
    const id = (await tmux('new-session', ...window, ...command, ';', 'set', '-g', 'remain-on-exit', 'on')).trim();

    async function capture() {
      const output = await tmux('display', '-p', '-t', id, PANE_FORMAT, ';', 'capture-pane', '-p', '-e', '-t', id);
      const [facts, ...rows] = output.split('\n');
      const [pid, dead, inMode, cursorX, cursorY] = facts.split(' ').map(Number);
      const pane = { dead: dead === 1, inMode: inMode === 1, cursorX, cursorY };
      const evidence = await follower.evidence(dead ? null : pid);
      return {
        agent: 'claude',
        now: new Date().toISOString(),
        timeZone: 'UTC',
        screen: rows.join('\n'),
        pane,
        ...evidence,
      };
    }

    const session = {
      sessionId,
      folder,
      paneId: id,
      talk,
      follower,
      capture,
      progress: async () => claude.progress(await capture()),
      reads: (reading) => expect.poll(async () => claude.read(await capture())).toMatchObject(reading),
      shows: (text) => expect.poll(() => tmux('capture-pane', '-p', '-S', '-', '-t', id)).toMatch(text),
      press: (...keys) => tmux('send-keys', '-t', id, ...keys),
      paste: (line) => tmux('set-buffer', '-b', id, line, ';', 'paste-buffer', '-p', '-b', id, '-t', id),
      async submit(line) {
        await session.paste(line);
        await expect.poll(async () => claude.holdsOnly(await capture(), line)).toBe(true);
        await session.press('Enter');
      },
      async kill(signal) {
        process.kill(Number(await tmux('display', '-p', '-t', id, '#{pane_pid}')), signal);
        await session.reads({ rule: 'dead_pane' });
      },
    };
    return session;
  }

  async function stop() {
    sandbox.remove();
    tools.server.close();
    tools.server.closeAllConnections();
    await model.close();
  }

  return { sandbox, repository, settingsFile, toolCalls: tools.calls, start, stop };
}
