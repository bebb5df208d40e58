/**
 * The systemd driver's folder. Each step is one rename or can be made again, so being killed at any moment harms nothing.
 *
 *     releases/REVISION/    that commit's files, built and then made read-only. It counts once REVISION.ready is beside it
 *     current               a link to the release that the unit runs
 *     healthy               a link to the last one that was seen healthy
 */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../problem.ts';

type Link = 'current' | 'healthy';
export type Build = { command: string; user: string | undefined };

const loudly = execa({ stdin: 'ignore', stdout: 'inherit', stderr: 'inherit' });

/** A build runs the repository's code, so it is given none of the runner's secrets. */
async function build(folder: string, { command, user }: Build): Promise<void> {
  const idOf = async (flag: string): Promise<number> => Number((await execa('id', [flag, '--', user ?? ''])).stdout);
  const identity = user ? { uid: await idOf('-u'), gid: await idOf('-g') } : {};
  const { PATH, LANG, HOME } = process.env;
  const home = user ? `${folder}.home` : HOME;
  if (user && home) {
    mkdirSync(home, { recursive: true });
    await loudly('chown', ['-hR', `${identity.uid}:${identity.gid}`, folder, home]);
  }
  const env = { PATH, LANG, HOME: home } as unknown as NodeJS.ProcessEnv;
  const { failed, exitCode } = await loudly('/bin/sh', ['-c', command], {
    ...identity,
    cwd: folder,
    env,
    extendEnv: false,
    reject: false,
  });
  if (user) await loudly('chown', ['-hR', `${process.getuid?.()}:${process.getgid?.()}`, folder]);
  if (user) await remove(`${folder}.home`);
  if (failed) throw new Problem(`The build exited with ${exitCode}, so nothing was switched.`);
}

async function remove(folder: string): Promise<void> {
  if (existsSync(folder)) await loudly('chmod', ['-R', 'u+w', folder]);
  rmSync(folder, { recursive: true, force: true });
}

export class Releases {
  private readonly folder: string;

  constructor(readonly root: string) {
    this.folder = join(root, 'releases');
  }

  linked(link: Link): string | null {
    return existsSync(join(this.root, link)) ? basename(readlinkSync(join(this.root, link))) : null;
  }

  link(link: Link, revision: string): void {
    const draft = join(this.root, `.${link}`);
    rmSync(draft, { force: true });
    symlinkSync(join('releases', revision), draft);
    renameSync(draft, join(this.root, link));
  }

  is(revision: string, mark: 'ready' | 'failed'): boolean {
    return existsSync(join(this.folder, `${revision}.${mark}`));
  }

  mark(revision: string, mark: 'ready' | 'failed', isSo = true): void {
    const file = join(this.folder, `${revision}.${mark}`);
    if (isSo) writeFileSync(file, '');
    else rmSync(file, { force: true });
  }

  /** It is built where it will stay, since many builds write their own path into what they make. */
  async make(repository: string, revision: string, steps: Build | null): Promise<void> {
    const folder = join(this.folder, revision);
    if (!this.is(revision, 'ready')) {
      await remove(folder);
      mkdirSync(folder, { recursive: true });
      const index = `${folder}.index`;
      await loudly('git', ['--git-dir', repository, '--work-tree', folder, 'read-tree', '--reset', '-u', revision], {
        cwd: folder,
        env: { GIT_INDEX_FILE: index } as unknown as NodeJS.ProcessEnv,
      });
      rmSync(index);
      // The commit may have a link of that name.
      rmSync(join(folder, 'REVISION'), { recursive: true, force: true });
      writeFileSync(join(folder, 'REVISION'), `${revision}\n`);
      if (steps) await build(folder, steps);
      await loudly('chmod', ['-R', 'a-w,ug-s', folder]);
    }
    this.mark(revision, 'ready');
  }

  /** Keeps the newest few, and whatever is linked. */
  async prune(keep: number): Promise<void> {
    const madeAt = (revision: string): number =>
      statSync(join(this.folder, `${revision}.ready`), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const all = readdirSync(this.folder).filter((name) => /^[0-9a-f]+$/.test(name));
    for (const revision of all.sort((a, b) => madeAt(b) - madeAt(a)).slice(keep)) {
      if ([this.linked('current'), this.linked('healthy')].includes(revision)) continue;
      for (const mark of ['ready', 'failed'] as const) this.mark(revision, mark, false);
      await remove(join(this.folder, revision));
    }
  }
}
