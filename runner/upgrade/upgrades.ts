/**
 * Fetches the control plane's archive, checks it, and unpacks it beside the version that runs. Nothing here switches:
 * whoever started the runner tries the new version, which becomes the current one only once it has connected.
 */
import { excerpt, LIMITS, seconds } from '@steward/core';
import { ARCHIVE_PATH, CHECKSUM_PATH } from '@steward/protocol';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Installation } from './installation.ts';
import { sha256Of, Versions } from './versions.ts';

/** Within the minute for which the control plane waits for a reply. */
const DOWNLOAD_MS = seconds(45);
const ARCHIVE_BYTES = 32 * 1024 * 1024;
/** Time for the reply to leave. */
const RESTART_AFTER_MS = 200;

const UPGRADED_ELSEHOW = {
  up: 'This runner is a part of `steward up`. Upgrade Steward there and start it again; the agents keep running.',
  package:
    'This runner runs from a checkout or an npm package. Update that and start the runner again; the agents keep running.',
};

export type UpgradeSetting = {
  home: string;
  url: string;
  env: NodeJS.ProcessEnv;
  installation: Installation;
  /** Ends this runner, and starts the one in that folder. */
  restartInto?: (version: string) => void;
};

async function download(url: URL, signal: AbortSignal): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    const response = await fetch(url, { signal, redirect: 'error' });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      if (bytes > ARCHIVE_BYTES) throw new Error('it is larger than 32 MB');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new RunnerProblem(`Could not download ${url} (${cause}). Nothing was changed, so try again.`);
  }
}

/** The folder of the control plane's version, or null if that is the one that is installed. */
async function fetchVersion({ home, url, env, installation }: UpgradeSetting): Promise<string | null> {
  if (installation.kind !== 'archive') throw new RunnerProblem(UPGRADED_ELSEHOW[installation.kind]);
  const signal = AbortSignal.timeout(DOWNLOAD_MS);
  const [sha256] = String(await download(new URL(CHECKSUM_PATH, url), signal)).split(' ');
  if (sha256 === installation.archive) return null;
  const archive = await download(new URL(ARCHIVE_PATH, url), signal);
  if (sha256Of(archive) !== sha256) {
    throw new RunnerProblem('The download does not match its checksum. Nothing was changed, so try again.');
  }
  return new Versions(home).unpack(archive, env);
}

export class Upgrades {
  /** Whoever asks while one is under way joins it. */
  private underWay: Promise<boolean> | null = null;

  constructor(private readonly setting: UpgradeSetting) {}

  /** Whether the runner is about to restart. */
  async start(): Promise<boolean> {
    this.underWay ??= fetchVersion(this.setting).then((version) => {
      if (version) setTimeout(() => this.setting.restartInto?.(version), RESTART_AFTER_MS);
      return version !== null;
    });
    let restarting = false;
    try {
      restarting = await this.underWay;
      return restarting;
    } finally {
      if (!restarting) this.underWay = null;
    }
  }

  answer(): Promise<{ ask: 'upgrade'; restarting: boolean } | { ask: 'refused'; reason: string }> {
    return this.start().then(
      (restarting) => ({ ask: 'upgrade', restarting }),
      (error: unknown) => ({ ask: 'refused', reason: excerpt(messageOf(error), LIMITS.detailChars) }),
    );
  }
}
