/** A scripted agent's tools. Each does the real thing, and returns what to show. */
import { exec } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Step } from './steps.ts';

export type ToolStep = Exclude<Step, { do: 'say' | 'think' | 'fail' | 'die' }>;
export type Tool = { name: string; label: string; input: object; use(): Promise<string> | string };

const NOTES_FIRST = 'That came while you worked.';

const shell = (command: string): Promise<string> =>
  new Promise((resolve) => exec(command, (_, stdout, stderr) => resolve((stdout + stderr).trim() || '(No output)')));

function save(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return `Wrote ${text.split('\n').length - 1} lines to ${path}`;
}

async function callSteward(configFile: string, name: string, input: object): Promise<string> {
  const response = await fetch(JSON.parse(readFileSync(configFile, 'utf8')).mcpServers.steward.url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${process.env.STEWARD_ROUND_TOKEN}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }),
  });
  const text: string = (await response.json()).result.content[0].text;
  return text.includes(NOTES_FIRST) ? `${text}\n${await callSteward(configFile, name, input)}` : text;
}

const bash = (command: string, description?: string): Tool => ({
  ...{ name: 'Bash', label: `Bash(${command})`, input: { command, description } },
  use: () => shell(command),
});

/** `configFile` names the runner's tool server. A session that was started by hand has none. */
export function toolFor(step: ToolStep, configFile = ''): Tool {
  if (step.do === 'run') return bash(step.command, step.why);
  if ('path' in step) {
    const { path } = step;
    const content = (): string => readFileSync(path, 'utf8');
    const tool = (name: string, use: Tool['use']): Tool => ({
      ...{ name, label: `${name}(${path})`, input: { file_path: path }, use },
    });
    if (step.do === 'write') return tool('Write', () => save(path, step.text));
    if (step.do === 'edit') return tool('Edit', () => save(path, content().split(step.from).join(step.to)));
    return tool('Read', () => `Read ${content().split('\n').length - 1} lines`);
  }
  if (step.do === 'commit') return bash(`git add -A && git commit -m '${step.text}'`);
  const input = step.do === 'ask' ? { question: step.text } : { summary: step.text };
  const use = (): Promise<string> => callSteward(configFile, step.do, input);
  return { name: `mcp__steward__${step.do}`, label: `steward - ${step.do} (MCP)`, input, use };
}
