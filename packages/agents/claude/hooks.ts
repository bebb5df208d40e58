/** Each hook call becomes one file, since writers that append to a shared one tear large records. */
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { namesIn, parseJson, readSmallFile } from '../json-files.ts';
import { type Hook, hookEvents } from './events.ts';
import { hookPayload } from './formats.ts';

/** A tool's input and output come last in its payload, and are not needed. */
const TOOL_BYTES = 4096;
const TURN_BYTES = 1024 * 1024;

const KEPT_BYTES = {
  SessionStart: TURN_BYTES,
  UserPromptSubmit: TURN_BYTES,
  PreToolUse: TOOL_BYTES,
  PostToolUse: TOOL_BYTES,
  PostToolUseFailure: TOOL_BYTES,
  PermissionRequest: TOOL_BYTES,
  Stop: TURN_BYTES,
  StopFailure: TURN_BYTES,
  Interrupt: TURN_BYTES,
  SessionEnd: TURN_BYTES,
};

type HookFile = Hook & { name: string };

export const hookFolderOf = (roundFolder: string): string => path.join(roundFolder, 'hooks');

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** It prints nothing and never fails: the CLI would show either to the model, or block the turn. */
function hookCommand(folder: string, bytes: number): string {
  const write = `f=$(mktemp "$d/XXXXXXXXXX") && head -c ${bytes} >"$f" && mv "$f" "$f.json"`;
  return `d=${quoted(folder)}; { [ -d "$d" ] || mkdir -m 700 "$d"; ${write}; cat; } >/dev/null 2>&1; exit 0`;
}

/** The `hooks` part of the settings that a round launches with. */
export function hookSettings(roundFolder: string): object {
  const entries = Object.entries(KEPT_BYTES).map(([event, bytes]) => {
    const command = hookCommand(hookFolderOf(roundFolder), bytes);
    return [event, [{ hooks: [{ type: 'command', command }] }]];
  });
  return Object.fromEntries(entries);
}

/** A payload that was cut still begins with its session, its agent, its event and its tool. */
function parsePayload(text: string): unknown {
  const head = /^.*?"hook_event_name":"\w+"(?:,"tool_name":"[^"]*")?/.exec(text)?.[0];
  return parseJson(text) ?? parseJson(`${head}}`);
}

async function readHook(folder: string, name: string): Promise<HookFile | null> {
  const file = path.join(folder, name);
  const facts = await stat(file).catch(() => null);
  if (!facts || facts.size > TURN_BYTES) return null;
  const { data: payload } = hookPayload.safeParse(parsePayload(readSmallFile(file) ?? ''));
  return payload ? { name, at: facts.mtimeMs, payload } : null;
}

/** The newest hook of each kind, each conversation's start, and the Stop that shows a prompt to be a scheduled one. */
function stillNeeded(hooks: HookFile[]): HookFile[] {
  const needed = new Map<string, number | undefined>();
  hookEvents(hooks).forEach((event, index) => {
    if (event?.kind === 'woken') needed.set('stop before waking', needed.get('stopped'));
    if (event) needed.set(event.kind === 'started' ? `start of ${event.sessionId}` : event.kind, index);
  });
  const indexes = new Set(needed.values());
  return hooks.filter((_, index) => indexes.has(index));
}

/** Each call reads the new files and deletes those no longer needed. The rest stay for a follower after a restart. */
export function followHooks(folder: string, remove: ((file: string) => void) | null): () => Promise<Hook[]> {
  let kept: HookFile[] = [];
  return async function catchUp(): Promise<Hook[]> {
    const names = (await namesIn(folder)).filter((name) => name.endsWith('.json'));
    const hooks = [...kept];
    for (const name of names.filter((candidate) => !kept.some((hook) => hook.name === candidate))) {
      const hook = await readHook(folder, name);
      if (hook) hooks.push(hook);
    }
    kept = stillNeeded(hooks.sort((a, b) => a.at - b.at));
    if (!remove) return kept;
    const spent = names.filter((name) => !kept.some((hook) => hook.name === name));
    for (const name of spent) remove(path.join(folder, name));
    return kept;
  };
}
