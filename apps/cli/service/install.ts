/** Installs a home's service, or installs it afresh. One that does not start is taken back, so none is left looping. */
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { minutes } from '@steward/core';
import { askStatus, type Status } from '../host/desk.ts';
import { entryOf, ownVersion } from '../host/edition.ts';
import { keepFile } from '../kept-file.ts';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { isSecret, keptVariables, unitVariables } from './environment.ts';
import { forgetLastWords, lastWordsOf } from './inside.ts';
import { launchd } from './launchd.ts';
import { launcherPath, writeLauncher } from './launcher.ts';
import { forgetService, readService, type Service, saveService, servicePath } from './record.ts';
import { type Supervisor, serviceName } from './supervisor.ts';
import { systemd } from './systemd.ts';

export type Wish = {
  role: Service['role'];
  args: string[];
  keep?: string[];
  address?: Service['address'];
  /** The program that it runs. By default, this one. */
  entry?: string;
  /** Runs before an earlier service is started again. */
  undo?: () => void;
};

export const SUPERVISORS = { systemd, launchd };
const START_MS = minutes(3);
const LOOK_MS = 100;
const LOOKS_PER_QUESTION = 20;

export const outputFileOf = (home: string): string => join(home, 'logs/service.log');

/** Or else why there is none, as the start of a sentence. */
export async function findSupervisor(): Promise<Supervisor | string> {
  let said = '';
  for (const supervisor of Object.values(SUPERVISORS)) {
    const { ok, text } = await supervisor.probe();
    if (ok) return supervisor;
    said ||= text;
  }
  return `Neither systemd nor launchd takes this user’s services here${said && ` (${said})`}`;
}

export async function mustFindSupervisor(instead: string): Promise<Supervisor> {
  const found = await findSupervisor();
  if (typeof found === 'string')
    throw new Problem(`${found}. Run \`${instead}\` inside tmux, or under a supervisor of your own.`);
  return found;
}

/** A runner that a person started. A service that hangs must not keep itself from being replaced or removed. */
export async function runningByHand(home: string): Promise<Status | null> {
  const running = await askStatus(home).catch((error: unknown) => (readService(home) ? null : Promise.reject(error)));
  return running?.installation.service ? null : running;
}

export async function ownEntry(home: string): Promise<string> {
  const { archiveIn, Versions } = await import('@steward/runner');
  const version = ownVersion();
  return version && archiveIn(version) ? entryOf(new Versions(home).link) : realpathSync(process.argv[1] ?? '');
}

async function startAndWait(home: string, supervisor: Supervisor, file: string): Promise<void> {
  const name = serviceName(home);
  forgetLastWords(home);
  await supervisor.start(name, file);
  const deadline = Date.now() + START_MS;
  for (let look = 1; Date.now() < deadline; look++, await sleep(LOOK_MS)) {
    if ((await askStatus(home).catch(() => null))?.installation.service) return;
    if (lastWordsOf(home) || (look % LOOKS_PER_QUESTION === 0 && !(await supervisor.isRunning(name)))) break;
  }
  const cause = lastWordsOf(home) ?? `See \`${supervisor.hints(name, outputFileOf(home)).output}\`.`;
  throw new Problem(`The service did not start. ${cause}`);
}

export async function restartService(home: string, { kind, file }: Service): Promise<void> {
  await SUPERVISORS[kind].stop(serviceName(home));
  await startAndWait(home, SUPERVISORS[kind], file);
}

export async function removeService(home: string, { kind, file }: Service): Promise<void> {
  await SUPERVISORS[kind].stop(serviceName(home));
  await SUPERVISORS[kind].forget(serviceName(home), file);
  forgetService(home);
  forgetLastWords(home);
}

/** Returns what puts the files back as they are now. */
function remember(paths: [path: string, mode: number][]): () => void {
  const files = paths
    .filter(([path]) => existsSync(path))
    .map(([path, mode]) => ({ path, mode, text: readFileSync(path, 'utf8') }));
  return () => {
    for (const { path, text, mode } of files) keepFile(path, text, mode);
  };
}

export async function installService(home: string, supervisor: Supervisor, wish: Wish): Promise<Service> {
  const { role, args, keep = [], address, undo } = wish;
  const { buildEnvironment } = await import('@steward/runner');
  const [name, before, running] = [serviceName(home), readService(home), await runningByHand(home)];
  if (before && before.role !== role) {
    throw new Problem(
      `${home} has another kind of Steward service. Run \`steward uninstall\`, or set another STEWARD_HOME.`,
    );
  }
  if (running) {
    throw new Problem(
      `Steward is running on ${home} as process ${running.pid}. Stop it, which leaves its agents running, and install again.`,
    );
  }
  const kept = keptVariables(process.env, role, before?.kept ?? {}, keep);
  const service: Service = {
    version: 1,
    role,
    kind: supervisor.kind,
    file: before?.file ?? supervisor.fileOf(name),
    kept,
    address,
  };
  const env = {
    ...unitVariables(buildEnvironment(process.env), process.execPath),
    STEWARD_HOME: home,
    STEWARD_SERVICE: service.kind,
  };
  const title = role === 'up' ? 'Steward' : 'Steward runner';
  const plan = { name, title, argv: ['/bin/sh', launcherPath(home), ...args], env, logFile: outputFileOf(home) };
  const putBack = remember([
    [service.file, 0o600],
    [servicePath(home), 0o600],
    [launcherPath(home), 0o700],
  ]);

  remark(`${before ? 'Restarting' : 'Starting'} the service…`);
  await supervisor.stop(name);
  try {
    writeLauncher(home, wish.entry ?? (await ownEntry(home)));
    mkdirSync(dirname(plan.logFile), { recursive: true, mode: 0o700 });
    saveService(home, service);
    keepFile(service.file, supervisor.describe(plan));
    await supervisor.linger();
    await startAndWait(home, supervisor, service.file);
  } catch (error) {
    undo?.();
    await (before ? supervisor.stop(name) : removeService(home, service));
    if (before) {
      putBack();
      await supervisor.start(name, before.file);
    }
    throw new Problem(`${(error as Error).message} ${before ? 'The earlier one is back' : 'It is not installed'}.`);
  }
  const secrets = Object.entries(kept).flatMap(([variable, value]) => (isSecret(variable, value) ? [variable] : []));
  if (secrets.length > 0) remark(`It keeps ${secrets.join(', ')} in ${servicePath(home)}, which only you can read.`);
  return service;
}
