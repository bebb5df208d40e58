/** The runner's own bare repository, from which every push is made. A checkout's config and hooks can run code. */
import { Git, withGitConfig } from '../host/git.ts';
import type { Parts } from '../parts.ts';

const TRANSPORT_SETTINGS = '^(credential\\.|http\\.|ssh\\.|protocol\\.|safe\\.|core\\.(sshcommand|gitproxy|askpass)$)';

/** It reaches a remote as the project's checkout would, and takes none of its other settings or hooks. */
export async function bareGit(parts: Pick<Parts, 'checkouts' | 'env' | 'home'>, projectId: string): Promise<Git> {
  const { repository } = parts.checkouts.open(projectId);
  const found = (await repository.git.ask(['config', '-z', '--get-regexp', TRANSPORT_SETTINGS])) ?? '';
  const settings = found
    .split('\0')
    .filter(Boolean)
    .map((setting): [string, string] => {
      const [key = '', ...value] = setting.split('\n');
      return [key, value.length > 0 ? value.join('\n') : 'true'];
    });
  const isolated = { ...parts.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_COUNT: '0' };
  const folder = parts.home.repository(projectId);
  return new Git(folder, withGitConfig({ ...isolated, GIT_DIR: folder }, settings));
}
