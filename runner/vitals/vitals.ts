/** Tells the control plane how this host is: twice a minute, and within moments of a change to its rounds or `runner.yaml`. */
import { statfs } from 'node:fs/promises';
import { availableParallelism, hostname, loadavg } from 'node:os';
import { AGENTS } from '@steward/agents';
import { AGENT_NAMES, excerpt, holdsAPlace, type Instant, LIMITS, seconds, statusOf } from '@steward/core';
import { ownCommand, type Vitals } from '@steward/protocol';
import manifest from '../../package.json' with { type: 'json' };
import { glmToken } from '../checkouts/glm.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { ProgramVersions } from './versions.ts';

const SEND_EVERY_MS = seconds(30);
const LOOK_EVERY_MS = seconds(2);

/** What is in memory, and so free to look at. */
function glance({
  tasks,
  incidents,
  config,
}: Parts): Pick<Vitals, 'rounds' | 'configProblem' | 'projectIds' | 'commands'> {
  const all = tasks.all();
  return {
    rounds: {
      running: all.filter((task) => holdsAPlace(task, incidents.live(task.id))).length,
      queued: all.filter((task) => statusOf(task) === 'queued').length,
      atOnce: config.roundsAtOnce,
    },
    configProblem: config.problem && excerpt(config.problem, LIMITS.detailChars),
    projectIds: config.checkouts.map(({ project }) => project),
    ...(config.commands.length > 0 && { commands: config.commands.map((command) => ownCommand.parse(command)) }),
  };
}

async function diskOf({ home }: Parts): Promise<Vitals['disk']> {
  const disk = await statfs(home.work)
    .catch(() => statfs(home.state))
    .catch(() => null);
  return disk && { freeBytes: disk.bavail * disk.bsize, totalBytes: disk.blocks * disk.bsize };
}

async function agentsOf({ config }: Parts, programs: ProgramVersions): Promise<Vitals['agents']> {
  const agents: Vitals['agents'] = [];
  for (const agent of AGENT_NAMES) {
    const found = (agent !== 'glm' || glmToken(config.glm)) && (await programs.of(AGENTS[agent].command));
    if (found) agents.push({ agent, ...found });
  }
  return agents;
}

async function measure(parts: Parts, programs: ProgramVersions): Promise<Vitals> {
  const { archive, service, failedUpgrade } = parts.installation;
  const [tmux, git] = [await programs.of('tmux', '-V'), await programs.of('git')].map(
    (found) => found && (found.version ?? 'unknown'),
  );
  return {
    host: hostname(),
    platform: `${process.platform} ${process.arch}`,
    versions: { steward: manifest.version, node: process.versions.node, tmux: tmux ?? null, git: git ?? null },
    archive,
    service,
    failedUpgrade: failedUpgrade && excerpt(failedUpgrade, LIMITS.detailChars),
    agents: await agentsOf(parts, programs),
    load: { average: Math.round((loadavg()[0] ?? 0) * 100) / 100, cores: availableParallelism() },
    disk: await diskOf(parts),
    ...glance(parts),
  };
}

export class VitalsSender {
  private readonly programs: ProgramVersions;
  private timer: NodeJS.Timeout | undefined;
  private sent: { glance: string; at: Instant } | null = null;
  private measuring = false;

  constructor(
    private readonly parts: Parts,
    private readonly send: (vitals: Vitals) => void,
  ) {
    this.programs = new ProgramVersions(parts.env);
  }

  start(): void {
    this.stop();
    this.sent = null;
    this.timer = setInterval(() => void this.look(), LOOK_EVERY_MS);
    void this.look();
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private async look(): Promise<void> {
    const now = { glance: JSON.stringify(glance(this.parts)), at: Date.now() };
    const isFresh = this.sent?.glance === now.glance && Math.abs(now.at - this.sent.at) < SEND_EVERY_MS;
    if (this.measuring || isFresh) return;
    this.measuring = true;
    this.sent = now;
    try {
      const vitals = await measure(this.parts, this.programs);
      if (this.timer) this.send(vitals);
    } catch (error) {
      this.parts.log.warn({ cause: messageOf(error) }, 'could not measure this host');
    } finally {
      this.measuring = false;
    }
  }
}
