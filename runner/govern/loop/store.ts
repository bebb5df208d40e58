/**
 * A run's files, under the repository's git folder. Each save writes a new folder and then points the link `current` at
 * it with one rename, so `state.toml` and `stop_proof.json` change together or not at all.
 */
import { randomBytes } from 'node:crypto';
import { readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { LoopState, StopProof, Verification } from '@steward/core';
import { loopState, stopProof, verificationRecord } from '@steward/protocol';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import { readIfPresent, replaceFile, syncFolder } from '../../host/files.ts';
import { RunnerProblem } from '../../host/problem.ts';

export type Stored = { state: LoopState | null; last: Verification | null; proof: StopProof | null };

const [STATE, LAST, PROOF] = ['state.toml', 'verification.json', 'stop_proof.json'];

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export class Store {
  readonly proofFile: string;
  private readonly current: string;

  constructor(readonly folder: string) {
    this.current = join(folder, 'current');
    this.proofFile = join(this.current, PROOF);
  }

  /** For a run's logs, its baselines and its last proof. */
  folderOf(id: string): string {
    return join(this.folder, 'runs', id);
  }

  load(): Stored {
    return {
      state: this.read(STATE, (source) => loopState.parse(parse(source))),
      last: this.read(LAST, (source) => verificationRecord.parse(JSON.parse(source))),
      proof: this.read(PROOF, (source) => stopProof.parse(JSON.parse(source))),
    };
  }

  save({ state, last, proof }: Stored): void {
    const name = `save-${randomBytes(4).toString('hex')}`;
    const write = (file: string, content: string): void => replaceFile(join(this.folder, name, file), content);
    const proofText = proof && asJson(z.encode(stopProof, proof));
    if (state) write(STATE, `${stringify(z.encode(loopState, state))}\n`);
    if (last) write(LAST, asJson(last));
    if (proofText) write(PROOF, proofText);
    const link = join(this.folder, `${name}.link`);
    symlinkSync(name, link);
    renameSync(link, this.current);
    syncFolder(this.folder);
    for (const old of readdirSync(this.folder).filter((each) => each.startsWith('save-') && each !== name)) {
      rmSync(join(this.folder, old), { recursive: true, force: true });
    }
    if (state && proofText) replaceFile(join(this.folderOf(state.id), PROOF), proofText);
  }

  /** A file that cannot be read is never taken for an empty one, which would refill the limits. */
  private read<T>(name: string, decode: (source: string) => T): T | null {
    const file = join(this.current, name);
    const content = readIfPresent(file);
    try {
      return content && decode(content.toString());
    } catch {
      throw new RunnerProblem(`${file} is damaged, or from a newer Steward. Upgrade, or start again with --fresh.`);
    }
  }
}
