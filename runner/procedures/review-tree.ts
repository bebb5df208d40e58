/** A review's worktree. Whoever made the commit must have no say in its review, so nothing of it is run or obeyed. */
import { pathIn, removePath } from '../host/files.ts';
import type { Git } from '../host/git.ts';

/** What an agent CLI loads by itself: instructions, settings, hooks, skills and tool servers. */
const FOR_AGENTS = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  'AGENTS.override.md',
  '.mcp.json',
  '.claude',
  '.codex',
  '.agents',
];

/** Git is told not to miss them, so the worktree still counts as that commit. */
export async function removeAgentFiles(worktree: Git): Promise<void> {
  const patterns = FOR_AGENTS.flatMap((name) => [`:(glob,icase)**/${name}`, `:(glob,icase)**/${name}/**`]);
  const paths = await worktree.list(['ls-files', '-z', '--', ...patterns]);
  if (paths.length === 0) return;
  await worktree.run(['update-index', '--skip-worktree', '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
  for (const path of paths) removePath(pathIn(worktree.folder, path));
}
