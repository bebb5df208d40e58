/** Looks into shell text, and into the commands that only start another. */
import { basename } from 'node:path/posix';
import { type Command, forEachChild, type SyntaxNode } from 'unbash';

export const SHELLS = /^(ba|z|da|k)?sh$/;

/** A node and all that it holds, outermost first. */
export function nodesIn(root: SyntaxNode): SyntaxNode[] {
  const nodes = [root];
  for (const node of nodes) forEachChild(node, (child) => void nodes.push(child));
  return nodes;
}

export const commandsIn = (root: SyntaxNode): Command[] => nodesIn(root).filter((node) => node.type === 'Command');

export const wordsOf = ({ name, args }: Command): string[] =>
  name ? [name.value, ...args.map((word) => (word.type === 'Word' ? word.value : word.text))] : [];

const STARTERS = /^(env|cross-env|timeout|gtimeout|time|nice|nohup|sudo|exec|eval|stdbuf|caffeinate|npx|bunx|uvx)$/;
const STARTERS_WITH_VERB = /^((npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv) run)$/;
const STARTERS_OWN_WORD = /^(-|\w+=|[\d.]+[smhd]?$|\$\{?\w*(TIME|SEC|MIN|DURATION))/i;

/** The command that really runs: `timeout 60 npx jest` is `jest`. */
export function unwrapped(words: string[]): string[] {
  const own = STARTERS_WITH_VERB.test(words.slice(0, 2).join(' ')) ? 2 : STARTERS.test(programOf(words)) ? 1 : 0;
  const start = words.findIndex((word, index) => index >= own && !STARTERS_OWN_WORD.test(word));
  return own > 0 && start > 0 ? unwrapped(words.slice(start)) : words;
}

export const programOf = ([program = '']: string[]): string => basename(program);

const AGENT_CLIS = /^(claude|claude-code|codex|aider|gemini|opencode|cursor-agent)(@[\w.]+)?$/;
const ASKS_NO_MODEL = /^(--version|-v|--help|-h|mcp|config|login|logout|auth|doctor|update|plugin)$/;

export const callsModel = (words: string[]): boolean =>
  AGENT_CLIS.test(programOf(words)) && !ASKS_NO_MODEL.test(words[1] ?? '');
