/** A repository's files as they are on disk, without what git ignores. Looking at them runs nothing of theirs. */
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildEnvironment } from '../../host/environment.ts';
import { Git, withGitConfig } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';

const FILE_BYTES = 512 * 1024;

export type Tree = {
  paths: string[];
  /** Null for what is missing, unreadable, no plain file, or larger than a script ever is. */
  read(path: string): string | null;
};

export async function openTree(cwd: string, env: NodeJS.ProcessEnv): Promise<{ git: Git; tree: Tree }> {
  const here = new Git(cwd, withGitConfig(buildEnvironment(env), [['core.fsmonitor', 'false']]));
  const root = await here.ask(['rev-parse', '--show-toplevel']);
  if (!root) throw new RunnerProblem(`${cwd} is not in a git checkout. Go to one, or run \`git init\`.`);
  const git = here.in(root);
  const listed = new Set(await git.list(['ls-files', '-z', '--cached', '--others', '--exclude-standard']));

  function read(path: string): string | null {
    if (!listed.has(path)) return null;
    try {
      const stats = lstatSync(join(git.folder, path));
      if (!stats.isFile() || stats.size > FILE_BYTES) return null;
      return new TextDecoder().decode(readFileSync(join(git.folder, path))).replace(/\r\n?/g, '\n');
    } catch {
      return null;
    }
  }
  const paths = [...listed].filter((path) => !/(^|\/)node_modules\//.test(path)).sort();
  return { git, tree: { paths, read } };
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
