/** The wrapper's side of a run. It lives in the `steward run` process, and no failure of its own reaches the job. */
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentStartedBy, OutputReader, type Stream } from '@steward/agents';
import { addTokens, type Halt, type Instant, isSpendHalt, LIMITS, type Run, seconds } from '@steward/core';
import { encodeJson } from '@steward/protocol';
import { buildEnvironment } from '../host/environment.ts';
import { Home } from '../host/home.ts';
import { readIdentity } from '../host/identity.ts';
import { RunnerProblem } from '../host/problem.ts';
import { allProcesses } from '../host/processes.ts';
import { Conversations } from './conversations.ts';
import { leaveReport } from './left-reports.ts';
import { newRunId, RUNS_PATH, type RunReport, runReport, runsAuthorization } from './report.ts';

const REPORT_EVERY_MS = seconds(2);
const ANSWER_MS = seconds(5);
/** A quick agent's transcript can be found only while its process lives, so the first moments are watched closely. */
const AT_FIRST = { forMs: seconds(5), lookEveryMs: 100 };
const LOOK_EVERY_MS = seconds(1);
const MINUTES_PER_REPORT = 2000;
const GLM_HOSTS = /\/\/[^/]*\b(z\.ai|bigmodel\.cn)\b/;

export type RunRequest = {
  home: string;
  kind: string;
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** Null while that cannot be told. It throws when there is no such project. */
  findProject(): Promise<RunReport['project'] | null>;
  /** Called at most once. */
  warn(line: string): void;
};

export class RunReporter {
  /** Why the job must not start. */
  halt: Halt | null = null;
  private readonly home: Home;
  private readonly reader: OutputReader;
  private readonly conversations: Conversations;
  private readonly ended = new AbortController();
  /** The totals that the runner has, by minute and model. */
  private readonly delivered = new Map<string, string>();
  private project: RunReport['project'] | null = null;
  private watching: Promise<void> = Promise.resolve();
  private hasWarned = false;

  private constructor(
    private readonly request: RunRequest,
    private run: RunReport['run'],
  ) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    this.home = new Home(request.home);
    this.conversations = new Conversations(buildEnvironment(request.env), run.startedAt);
    this.reader = new OutputReader(run.agent, timeZone, (mention) => this.conversations.mention(mention));
  }

  /** Throws only if Steward is there and says that the run belongs to no project. */
  static async open(request: RunRequest): Promise<RunReporter> {
    const processes = await allProcesses(buildEnvironment(request.env)).catch(() => []);
    const reporter = new RunReporter(request, {
      id: newRunId(processes.find(({ pid }) => pid === process.pid)),
      kind: request.kind,
      program: plain(basename(request.argv[0] ?? ''), LIMITS.nameChars),
      agent: agentStartedBy(request.argv),
      startedAt: Date.now(),
      endedAt: null,
      exitCode: null,
      signal: null,
    });
    await reporter.report({ asksToStart: true });
    return reporter;
  }

  started(jobPid: number): void {
    this.watching = this.watch(jobPid);
  }

  hear(stream: Stream, chunk: Buffer): void {
    this.reader.take(stream, chunk, Date.now());
  }

  async end(ending: Pick<Run, 'exitCode' | 'signal'>): Promise<RunReport['run']> {
    const endedAt = Date.now();
    this.ended.abort();
    await this.watching;
    this.reader.end(endedAt);
    await this.look(null);
    this.run = { ...this.run, ...ending, endedAt };
    await this.report().catch((error: Error) => this.warn(error.message));
    return this.run;
  }

  private async watch(jobPid: number): Promise<void> {
    const { signal } = this.ended;
    const startedAt = Date.now();
    let reportedAt = startedAt;
    while (!signal.aborted) {
      await this.look(jobPid);
      if (Date.now() - reportedAt >= REPORT_EVERY_MS) {
        await this.report().catch((error: Error) => this.warn(error.message));
        reportedAt = Date.now();
      }
      const gapMs = Date.now() - startedAt < AT_FIRST.forMs ? AT_FIRST.lookEveryMs : LOOK_EVERY_MS;
      await sleep(gapMs, undefined, { signal }).catch(() => {});
    }
  }

  private async look(jobPid: number | null): Promise<void> {
    const { reader, conversations } = this;
    await conversations
      .look(jobPid)
      .catch((error: Error) => this.warn(`Cannot count this run’s usage (${error.message}).`));
    reader.agent ??= conversations.agent;
    reader.noticeAnswer(conversations.answeredAt);
    const isGlm = reader.agent === 'claude' && GLM_HOSTS.test(this.request.env.ANTHROPIC_BASE_URL ?? '');
    this.run.agent = isGlm ? 'glm' : reader.agent;
  }

  private async report({ asksToStart = false } = {}): Promise<void> {
    this.project ??= await this.request.findProject();
    const report = this.project && this.compose(this.project);
    const isLast = this.run.endedAt !== null;
    // More usage than one request takes is left for the runner to read, with the run's end.
    const part = report && { ...report, asksToStart, usage: report.usage.slice(0, MINUTES_PER_REPORT) };
    const isTooLong = isLast && part?.usage.length !== report?.usage.length;
    const answer = part && !isTooLong ? await this.send(part) : null;
    if (answer === 'paused' || isSpendHalt(answer)) {
      this.halt = answer;
      return;
    }
    if (part && answer === 'no_project') {
      const what =
        'folder' in part.project
          ? `No project holds ${part.project.folder}`
          : 'The project has no checkout on this host';
      throw new RunnerProblem(`${what}. Name one with --project, or add this one with \`steward project add .\`.`);
    }
    if (part && answer === 'heard') {
      for (const usage of part.usage) this.delivered.set(keyOf(usage), JSON.stringify(usage.tokens));
      return;
    }
    if (!isTooLong)
      this.warn(
        'Steward is not running on this host, so this job is unwatched until it is. Start it with `steward up`.',
      );
    if (report && isLast && readIdentity(this.home)) leaveReport(this.home, report);
  }

  private compose(project: RunReport['project']): RunReport {
    const { reader, conversations, run } = this;
    const minutes = new Map<string, RunReport['usage'][number]>();
    for (const { at, model, tokens } of conversations.replies.values()) {
      const usage = { at: minuteOf(at), model: plain(model, LIMITS.modelChars), tokens };
      minutes.set(keyOf(usage), { ...usage, tokens: addTokens(tokens, minutes.get(keyOf(usage))?.tokens) });
    }
    const usage = [...minutes.values()].filter((one) => this.delivered.get(keyOf(one)) !== JSON.stringify(one.tokens));
    // An agent that exits well had no final error, whatever its answer looked like.
    const isVouchedFor = run.exitCode === 0 && agentStartedBy(this.request.argv) !== null;
    const activeAt = Math.max(reader.activeAt ?? 0, conversations.activeAt ?? 0) || null;
    const { subscription } = conversations;
    return { version: 1, run, project, activeAt, failure: isVouchedFor ? null : reader.failure, usage, subscription };
  }

  /** The runner's answer, or null when there was none. The port is read each time, since a restart can move it. */
  private async send(report: RunReport): Promise<string | null> {
    try {
      const identity = readIdentity(this.home);
      if (!identity?.toolsPort) return null;
      const response = await fetch(`http://127.0.0.1:${identity.toolsPort}${RUNS_PATH}`, {
        method: 'POST',
        headers: { authorization: runsAuthorization(identity.secret) },
        body: encodeJson(runReport, report),
        redirect: 'manual',
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      return await response.text();
    } catch {
      return null;
    }
  }

  private warn(line: string): void {
    if (!this.hasWarned) this.request.warn(line);
    this.hasWarned = true;
  }
}

const minuteOf = (at: Instant): Instant => at - (at % seconds(60));
const keyOf = ({ at, model }: { at: Instant; model: string }): string => `${at} ${model}`;
const plain = (name: string, maxChars: number): string =>
  name.slice(0, maxChars).replace(/[\p{Cc}\p{Surrogate}]/gu, '');
