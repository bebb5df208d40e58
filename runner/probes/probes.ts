/** Checks each probe when it is due, and does what `afterProbe` says. A repair is recorded before it is filed. */
import { basename } from 'node:path';
import { afterCheck, afterProbe, isCheckDue, outcomeOfRepair, type Probe, resolve, worthKeeping } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import type { Post, Tender } from '../duties/tender.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { runCheck } from './check.ts';
import type { ProbeConfig } from './config.ts';
import { fileRepair, withdrawRepairs } from './repairs.ts';

export class Probes implements Tender {
  readonly kind = 'probe';
  /** What each last printed. It is known for those that have been checked since the runner started. */
  private readonly outputs = new Map<string, string | null>();
  private readonly wanted = new Set<string>();

  constructor(private readonly parts: Parts) {}

  namesIn({ probes }: Checkout): string[] {
    return probes.map(({ name }) => name);
  }

  async step(post: Post, signal: AbortSignal): Promise<void> {
    const { duties, settings, checkouts } = this.parts;
    const config = post.checkout.probes.find(({ name }) => name === post.name);
    if (!config) return;
    let probe = duties.put(this.asConfigured(post, config));
    const { enabled, paused } = settings.of(post.projectId);
    if (!enabled) return duties.record(probe, resolve('switched_off'));
    if (paused) return;

    // What was failing before a restart is looked at again before anything is done about it.
    const isUnseen = probe.failing !== null && !this.outputs.has(post.id);
    if (this.wanted.delete(post.id) || isUnseen || isCheckDue(probe, Date.now())) {
      const { failure, output } = await runCheck(config.check, {
        env: checkouts.agentsEnv,
        cwd: post.checkout.path,
        signal,
      });
      this.outputs.set(post.id, output);
      probe = duties.put(afterCheck(probe, failure, Date.now()));
    }
    await this.act(probe, config);
  }

  async grant({ id, projectId, name }: Post): Promise<string> {
    const { enabled, paused } = this.parts.settings.of(projectId);
    if (!enabled)
      throw new RunnerProblem('Steward is switched off in this project, so no probe runs. Switch it on first.');
    if (paused) throw new RunnerProblem('The project is paused, so no probe runs. Resume it first.');
    this.wanted.add(id);
    return `Checking ${name} now.`;
  }

  private asConfigured({ id, projectId, name }: Post, { check, every, monitorOnly }: ProbeConfig): Probe {
    const { last = null, failing = null, repairs = [] } = this.parts.duties.get('probe', id) ?? {};
    const shown = check.file === undefined ? { program: basename(check.argv[0]) } : check;
    return { id, projectId, name, kind: 'probe', check: shown, everyMs: every, monitorOnly, last, failing, repairs };
  }

  private async act(seen: Probe, config: ProbeConfig): Promise<void> {
    const { duties, tasks, settings } = this.parts;
    await withdrawRepairs(this.parts, seen);
    const [now, stretch, output] = [Date.now(), seen.failing?.since, this.outputs.get(seen.id) ?? null];
    // One that a crash kept from being filed is not needed once its failures are over.
    const filed = seen.repairs.filter((repair) => repair.stretch === stretch || tasks.get(repair.taskId));
    const outcomes = filed.map((repair) => ({ ...repair, outcome: outcomeOfRepair(tasks.get(repair.taskId)) }));
    const attempts = worthKeeping(outcomes, seen, now);
    const terms = { shadow: settings.of(seen.projectId).shadow, cooldownMs: config.cooldown };
    const { decision, file } = afterProbe(seen, attempts, terms, now);

    const repairs = attempts.map(({ outcome: _, ...repair }) => repair);
    if (file && stretch) repairs.push({ taskId: duties.idFor(seen.id, now), at: now, stretch, ...file });
    const probe = duties.put({ ...seen, repairs });
    const newest = repairs.at(-1);
    if (newest && newest.stretch === stretch && !tasks.get(newest.taskId))
      await fileRepair(this.parts, probe, config, newest, output);
    duties.record(probe, decision, () => ({ excerpt: output }));
  }
}
