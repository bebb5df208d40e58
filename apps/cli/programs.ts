import { Problem } from './problem.ts';

export function mustInstall(programs: string[]): Problem {
  const install = `${process.platform === 'darwin' ? 'brew' : 'sudo apt'} install ${programs.join(' ')}`;
  return new Problem(
    `Cannot find ${programs.join(' or ')} on the PATH. Install what is missing (\`${install}\`) and start again.`,
  );
}
