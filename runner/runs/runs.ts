/** Every run on this host. The runner hears of them from their wrappers, and can do nothing to them. */
import { timingSafeEqual } from 'node:crypto';
import {
  afterRunEnded,
  afterRunFailed,
  awakeBetween,
  type Instant,
  type Observation,
  observeRun,
  type Run,
  type RunFailure,
  type RunSight,
  seconds,
} from '@steward/core';
import { allProcesses } from '../host/processes.ts';
import type { Parts } from '../parts.ts';
import { realFolder, repositoryAt } from '../slots/discovery.ts';
import { reportUsage } from '../watch/usage.ts';
import { takeLeftReports } from './left-reports.ts';
import { isWrapperOf, type RunAnswer, type RunReport, runsAuthorization } from './report.ts';

/** After this long without a report, the wrapper's process is looked for. */
const UNHEARD_MS = seconds(4);

type Watched = RunSight & { unheardMs: number; heard: boolean };

export class Runs {
  private readonly watched = new Map<string, Watched>();
  private steppedAt: Instant = Date.now();

  constructor(
    private readonly parts: () => Parts,
    private readonly secret: string,
  ) {}

  admits(authorization = ''): boolean {
    const [given, expected] = [Buffer.from(authorization), Buffer.from(runsAuthorization(this.secret))];
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async hear({ project, activeAt, failure, usage, subscription, ...report }: RunReport): Promise<RunAnswer> {
    const { journal, accounts, budgets } = this.parts();
    const projectId = journal.state.runs.get(report.run.id)?.projectId ?? (await this.projectOf(project));
    if (!projectId) return 'no_project';
    if (report.asksToStart) {
      await budgets.catchUp(projectId);
      const halt = budgets.haltOf(projectId);
      if (halt) return halt;
    }
    const known = journal.state.runs.get(report.run.id);
    if (known?.endedAt) return 'heard';

    const run = { ...report.run, projectId };
    if (known?.agent !== run.agent)
      journal.append({ type: 'run', run: { ...run, endedAt: null, exitCode: null, signal: null } });
    reportUsage(journal, { projectId, subjectId: run.id, round: 0, subscription }, usage);
    if (run.agent) for (const { at } of usage) accounts.noticeMovement(run.agent, at);

    const watched = this.watch(run);
    if (activeAt !== watched.activeAt) watched.quietMs = 0;
    Object.assign(watched, { activeAt, failure, unheardMs: 0, heard: true });
    if (run.endedAt !== null) this.end(run, failure);
    return 'heard';
  }

  async step(): Promise<void> {
    const { journal, settings, incidents } = this.parts();
    const now = Date.now();
    const awakeMs = awakeBetween(this.steppedAt, now);
    this.steppedAt = now;
    const unheard: string[] = [];
    for (const run of [...journal.state.runs.values()]) {
      const own = settings.of(run.projectId);
      if (run.endedAt !== null) {
        this.record(run, afterRunFailed(run, null, own, now));
        continue;
      }
      const watched = this.watch(run);
      watched.quietMs += awakeMs;
      watched.unheardMs += awakeMs;
      if (watched.unheardMs >= UNHEARD_MS) unheard.push(run.id);
      if (watched.heard) this.record(run, observeRun(incidents.live(run.id), watched, own, now));
    }

    // A wrapper leaves its last report before it exits, so the processes are looked at first.
    const processes = unheard.length > 0 ? await allProcesses(this.parts().env) : [];
    await takeLeftReports(this.parts(), (report) => this.hear(report));
    for (const id of unheard) {
      const [run, watched] = [journal.state.runs.get(id), this.watched.get(id)];
      if (!run || !watched || watched.unheardMs < UNHEARD_MS) continue;
      if (processes.some((process) => isWrapperOf(id, process))) Object.assign(watched, { unheardMs: 0, heard: true });
      else this.end({ ...run, endedAt: Date.now() }, null);
    }
  }

  private watch({ id }: Run): Watched {
    const watched = this.watched.get(id) ?? { failure: null, activeAt: null, quietMs: 0, unheardMs: 0, heard: false };
    this.watched.set(id, watched);
    return watched;
  }

  /** The incident goes first: the journal forgets a run that ends without one. */
  private end(run: Run, failure: RunFailure | null): void {
    const { journal, settings, incidents } = this.parts();
    const own = settings.of(run.projectId);
    this.record(run, afterRunEnded(run, failure, own));
    journal.append({ type: 'run', run });
    this.watched.delete(run.id);
    if (run.exitCode !== 0 || incidents.live(run.id)) return;
    for (const failed of [...journal.state.runs.values()])
      this.record(failed, afterRunFailed(failed, run, settings.of(failed.projectId), Date.now()));
  }

  private record({ id, projectId, agent }: Run, observation: Observation): void {
    const about = { projectId, agent, taskId: null, round: null, slotId: null, runId: id };
    this.parts().incidents.record(about, observation);
  }

  private async projectOf(project: RunReport['project']): Promise<string | undefined> {
    const { config, env } = this.parts();
    if ('id' in project) return config.checkoutOf(project.id)?.project;
    const repository = await repositoryAt(project.folder, env);
    return config.checkouts.find(({ path }) => realFolder(path) === repository)?.project;
  }
}
