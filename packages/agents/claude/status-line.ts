/**
 * The CLI tells a subscription's usage only to the status line's command. A round's settings replace the user's status
 * line, so Steward's command keeps a copy of its input and then runs the one that it replaced.
 */
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { type Allowance, seconds, type UsageWindow } from '@steward/core';
import { z } from 'zod';
import type { LaunchRequest } from '../agent.ts';
import { parseJson, readJson, readSmallFile } from '../json-files.ts';
import { haveOneOwner } from '../opening.ts';
import { configFolderOf } from './config.ts';
import { quoted } from './hooks.ts';

const INPUT_FILE = 'claude-status-line.json';
const LAST_SECOND = 1e10;

const ownSetting = z.object({ statusLine: z.looseObject({ command: z.string() }) });
const window = z
  .object({ used_percentage: z.number().min(0), resets_at: z.number().min(0).max(LAST_SECOND).nullable().catch(null) })
  .transform(
    ({ used_percentage, resets_at }): UsageWindow => ({
      usedPercent: used_percentage,
      resetsAt: resets_at && seconds(resets_at),
    }),
  )
  .nullable()
  .catch(null);
const input = z.object({ rate_limits: z.object({ five_hour: window, seven_day: window }) });

const textOf = (file: string): string => readSmallFile(file)?.trim() ?? '';

/** The strongest first. A worktree takes its local settings from its repository's main checkout. */
function settingsFiles({ cwd, env }: LaunchRequest): string[] {
  const main = /^gitdir: (.*)\/\.git\/worktrees\/[^/]+$/.exec(textOf(path.join(cwd, '.git')))?.[1] ?? cwd;
  const inMain = path.resolve(cwd, main, '.claude/settings.local.json');
  return [
    ...(haveOneOwner(inMain, cwd) ? [inMain] : []),
    path.join(cwd, '.claude/settings.local.json'),
    path.join(cwd, '.claude/settings.json'),
    path.join(configFolderOf(env), 'settings.json'),
  ];
}

/** The `statusLine` part of a round's settings. A session that pays by key has no subscription to report. */
export function statusLineSettings(request: LaunchRequest): object {
  if (request.env.ANTHROPIC_API_KEY || request.env.ANTHROPIC_AUTH_TOKEN) return {};
  const [own] = settingsFiles(request).flatMap(
    (file) => ownSetting.safeParse(parseJson(textOf(file))).data?.statusLine ?? [],
  );
  const file = quoted(path.join(request.folder, INPUT_FILE));
  const replay = `printf '%s\\n' "$steward_input"`;
  const keep = `steward_input=$(cat); (umask 077; ${replay} >${file}.new && mv ${file}.new ${file}) 2>/dev/null`;
  const command = `${keep}; ${own ? `${replay} | eval ${quoted(own.command)}` : 'true'}`;
  return { statusLine: { ...own, type: 'command', command } };
}

export async function allowanceIn(roundFolder: string): Promise<Allowance | null> {
  const file = path.join(roundFolder, INPUT_FILE);
  const [facts, value] = await Promise.all([stat(file).catch(() => null), readJson(file)]);
  const { five_hour: fiveHour = null, seven_day: weekly = null } = input.safeParse(value).data?.rate_limits ?? {};
  return facts && (fiveHour || weekly) ? { fiveHour, weekly, reportedAt: Math.floor(facts.mtimeMs) } : null;
}
