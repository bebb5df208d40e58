/** `steward run` beside the real runner, whose control plane records what it is sent. */
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { startHost } from '../../../runner/runner.fixture.ts';

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

// The launcher would report on stderr whenever it compiles, so the compiled command is run without it.
const CLI = inRepository('dist/cli.js');
let compiling;

export async function compiledCli() {
  compiling ??= execa(process.execPath, [inRepository('scripts/compile.js'), 'node']);
  await compiling;
  return CLI;
}

export async function startRunHost(options = {}) {
  await compiledCli();
  const host = await startHost(options);
  const events = () => host.control.wire.flatMap((json) => JSON.parse(json).entries ?? []).map(({ event }) => event);

  /** In a process group of its own, as a terminal would start it. */
  function job(kind, argv, { redirect = '', ...more } = {}) {
    const command = [process.execPath, CLI, 'run', '--kind', kind, '--', ...argv];
    const wrapper = execa('sh', ['-c', `exec "$@" ${redirect}`, 'sh', ...command], {
      cwd: host.repository.path,
      env: host.sandbox.env,
      extendEnv: false,
      reject: false,
      detached: true,
      stripFinalNewline: false,
      input: '',
      ...more,
    });
    onTestFinished(() => {
      try {
        process.kill(-wrapper.pid, 'SIGKILL');
      } catch {
        // Nothing of it is left.
      }
    });
    return wrapper;
  }

  const runOf = (kind) => events().findLast(({ run }) => run?.kind === kind)?.run;
  const incidentsOf = (kind) => [...host.control.incidents.values()].filter(({ runId }) => runId === runOf(kind)?.id);

  async function ended(kind) {
    await expect.poll(() => runOf(kind)?.endedAt).toBeTruthy();
    return { ...runOf(kind), incidents: incidentsOf(kind) };
  }

  /** As reported before the run's end was. */
  function outputTokensOf(kind) {
    const { id } = runOf(kind);
    const end = events().findIndex(({ run }) => run?.id === id && run.endedAt);
    const usage = events()
      .slice(0, end < 0 ? undefined : end)
      .flatMap((event) => event.usage ?? [])
      .filter(({ subjectId }) => subjectId === id);
    const totals = new Map(usage.map(({ minute, model, tokens }) => [`${minute} ${model}`, tokens.output]));
    return [...totals.values()].reduce((sum, count) => sum + count, 0);
  }

  return { ...host, job, runOf, incidentsOf, ended, outputTokensOf };
}

/** Resolves once the job has printed these words. */
export const printed = (wrapper, words) =>
  new Promise((heard) => {
    let text = '';
    wrapper.stdout.on('data', (chunk) => {
      text += chunk;
      if (text.includes(words)) heard();
    });
  });
