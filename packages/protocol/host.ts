/** What a runner says of its host. It is a present state and no history, so it goes past the journal. */
import { AGENT_NAMES, LIMITS } from '@steward/core';
import { z } from 'zod';
import { agentName, id, line, text, wholeNumber } from './fields.ts';
import { OWN_COMMANDS, ownCommand } from './standing/operator.ts';

export const VERSION_CHARS = 64;

const version = line(VERSION_CHARS);
const amount = z.number().nonnegative();

export const vitals = z.object({
  host: text(255),
  /** Such as `linux x64`. */
  platform: text(VERSION_CHARS),
  /** Null for a program that is missing. */
  versions: z.object({ steward: version, node: version, tmux: version.nullable(), git: version.nullable() }),
  /** The SHA-256 of the archive that it was installed from. Null for one that runs from a whole Steward. */
  archive: z
    .string()
    .regex(/^[0-9a-f]{64}$/)
    .nullable(),
  /** What starts it again. Null in the foreground. */
  service: z.enum(['systemd', 'launchd']).nullable(),
  /** Why it has gone back to this version. */
  failedUpgrade: text(LIMITS.detailChars).nullable(),
  /** Those that are installed. The version is null for one that would not say. */
  agents: z.array(z.object({ agent: agentName, version: version.nullable() })).max(AGENT_NAMES.length),
  /** `running` counts those that hold one of the `atOnce` places. */
  rounds: z.object({ running: amount, queued: amount, atOnce: wholeNumber(LIMITS.roundsAtOnce) }),
  /** The last minute's load average. */
  load: z.object({ average: amount, cores: amount }),
  /** Of the disk that its worktrees are on. */
  disk: z.object({ freeBytes: amount, totalBytes: amount }).nullable(),
  /** Why `runner.yaml` was not taken. Its last good settings are in force. */
  configProblem: text(LIMITS.detailChars).nullable(),
  /** The projects that `runner.yaml` has a checkout of. */
  projectIds: z.array(id).max(200),
  commands: z.array(ownCommand).max(OWN_COMMANDS.most).optional(),
});
export type Vitals = z.output<typeof vitals>;

export const vitalsMessage = z.object({ type: z.literal('vitals'), vitals });

/** It names no address: a runner fetches only from the control plane that it was paired with. */
export const upgradeRequest = z.object({ ask: z.literal('upgrade') });
/** A runner that has the control plane's archive already does not restart. */
export const upgradeReply = z.object({ ask: z.literal('upgrade'), restarting: z.boolean() });
