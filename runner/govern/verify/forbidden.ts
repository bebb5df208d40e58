import picomatch from 'picomatch';
import { withFolders } from './paths.ts';

/** On the usual macOS disk, names that differ only in case or in how an accent is spelled are one file. */
export const folded = (path: string): string => path.normalize().toLowerCase();

function matcherOf(pattern: string): (path: string) => boolean {
  const name = pattern.replace(/\/+$/, '');
  const glob = name.includes('/') ? name.replace(/^\.?\/+/, '') : `**/${name === '.' ? '*' : name}`;
  // Brackets around a folder's name are common in routes, and would be read as a regular expression's group.
  const literal = folded(glob || '**').replace(/(?<!\\)[()|]/g, '\\$&');
  return picomatch(literal, { dot: true, nonegate: true, noextglob: true });
}

/**
 * Reads `forbiddenPaths` much as git reads `.gitignore`: a folder stands for all that is in it, a pattern with no slash
 * matches at any depth, `!` makes an exception, and the last pattern that matches decides.
 */
export function forbiddenBy(patterns: string[]): (path: string) => boolean {
  const rules = patterns.map((pattern) => ({
    forbids: !pattern.startsWith('!'),
    matches: matcherOf(pattern.replace(/^!/, '')),
  }));
  return (path) => {
    // No wildcard matches a line break.
    const names = withFolders(folded(path).replace(/[\n\r\u2028\u2029]/g, ' '));
    return rules.findLast(({ matches }) => names.some((name) => matches(name)))?.forbids ?? false;
  };
}
