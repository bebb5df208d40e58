/** A repository whose one gate wants the file `answer` to say 42, and `steward govern` in it, in this process. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeSandbox, startFakeModel } from '@steward/testkit';
import { parse } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { governAck, governRun } from './index.ts';

export const sh = (script) => ({ argv: ['sh', '-c', script] });
export const FIX = 'echo 42 > answer';
export const GOAL = 'Find the answer';
const GATE = { name: 'test', ...sh('echo "the answer is $(cat answer)"; grep -qx 42 answer') };

export const contractWith = (terms) => stringify({ version: 1, goal: GOAL, gates: [GATE], ...terms });

export async function startGoverning(terms, files = {}) {
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url });
  onTestFinished(async () => {
    await model.close();
    sandbox.remove();
  });

  function addRepository(name, ownTerms, ownFiles = {}) {
    const repository = sandbox.makeRepository(name, {
      remote: false,
      files: { answer: '0\n', 'loop-contract.yaml': contractWith(ownTerms), ...ownFiles },
    });
    const here = { cwd: repository.path, home: sandbox.env.STEWARD_HOME, env: sandbox.env, apply: true };
    const stored = (file) => join(repository.path, '.git/steward/govern/current', file);
    const progress = [];
    return {
      ...repository,
      progress,
      stored,
      file: (path) => join(repository.path, path),
      state: () => (existsSync(stored('state.toml')) ? parse(readFileSync(stored('state.toml'), 'utf8')) : null),
      storedProof: () => JSON.parse(readFileSync(stored('stop_proof.json'), 'utf8')),
      run: (wishes = {}) =>
        governRun({
          ...here,
          signal: new AbortController().signal,
          onProgress: (one) => progress.push(one),
          ...wishes,
        }),
      ack: (decision) => governAck({ ...here, decision }),
    };
  }

  return { model, sandbox, addRepository, ...addRepository('shop', terms, files) };
}
