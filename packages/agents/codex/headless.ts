import { z } from 'zod';
import type { Deed, Headless, HeadlessRequest } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { configOf } from './config.ts';
import { COMMAND } from './launch.ts';

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('command_execution'), command: z.string() }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
]);
const record = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string().regex(/^\w[\w-]{0,63}$/) }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

const IN_A_SHELL = /^\S*sh -l?c (["']?)(.*)\1$/s;

/** The folder is the maker's work, so it is not trusted with settings or instructions. An MCP server runs outside the sandbox. */
function judgeSettings({ cwd, env }: HeadlessRequest): string[] {
  const servers = Object.keys(configOf(env)?.mcp_servers ?? {}).map(
    (name) => `${JSON.stringify(name)}={enabled=false}`,
  );
  return [
    `projects={${JSON.stringify(cwd)}={trust_level="untrusted"}}`,
    `mcp_servers={${servers.join(',')}}`,
    'project_doc_max_bytes=0',
    'web_search="disabled"',
    ...['hooks', 'apps', 'plugins', 'browser_use', 'computer_use'].map((feature) => `features.${feature}=false`),
  ];
}

function deedsOf(what: z.output<typeof item>, isDone: boolean): Deed[] {
  if (what.type === 'command_execution') {
    return isDone ? [] : [{ kind: 'runs', text: what.command.replace(IN_A_SHELL, '$2') }];
  }
  if (!isDone) return [];
  if (what.type === 'file_change') return what.changes.map(({ path }) => ({ kind: 'edits', text: path }));
  return [
    { kind: 'says', text: what.text },
    { kind: 'answer', text: what.text },
  ];
}

export const headless: Headless = {
  call(request) {
    const { role, cwd, sessionId, resume, prompt, model, env } = request;
    const settings = ['approval_policy="never"', ...(role === 'judge' ? judgeSettings(request) : [])];
    return {
      argv: [
        COMMAND,
        ...['exec', '--json', '--skip-git-repo-check', '--cd', cwd],
        // A rule that allows a command lets it out of the sandbox.
        ...(role === 'judge' ? ['--sandbox', 'read-only', '--ignore-rules'] : ['--sandbox', 'workspace-write']),
        ...settings.flatMap((setting) => ['-c', setting]),
        ...(model ? [`--model=${model}`] : []),
        ...(resume ? ['resume', sessionId] : []),
        '-',
      ],
      env,
      input: prompt,
    };
  },

  deedsIn(line) {
    const { data } = record.safeParse(parseJson(line));
    if (!data) return [];
    if (data.type === 'thread.started') return [{ kind: 'session', text: data.thread_id }];
    if (data.type === 'turn.failed') return [{ kind: 'failure', text: data.error.message }];
    return deedsOf(data.item, data.type === 'item.completed');
  },

  modelOf: (env) => configOf(env)?.model ?? null,
};
