/** As much of git as the task store uses. A ref moves whole or not at all, and what is written lasts. */
import type { Tree } from '../../runner/tasks/objects.ts';
import { chance } from './dice.ts';
import { disk, requireRoom } from './disk.ts';
import { runnerLife } from './life.ts';

/** A tree and a commit are known by the `task.md` that they hold. */
const objects: { text: string; parent?: string }[] = [];
const refs = new Map<string, string>();

export function resetGit(): void {
  objects.length = 0;
  refs.clear();
}

function show(name: string): string {
  const [commit, back] = name.split(/[~:]/);
  let object = objects[Number(commit)];
  for (let left = Number(back) || 0; left > 0; left--) object = objects[Number(object?.parent)];
  return `${Buffer.byteLength(object?.text ?? '')}\n${object?.text}\n`;
}

export function writeBlob(_repository: string, text: string): string {
  requireRoom();
  return String(objects.push({ text }) - 1);
}

export const writeTree = (_repository: string, tree: Tree): string => tree.get('task.md')?.id ?? '';

export class Git {
  constructor(readonly folder: string) {}

  async list([command]: string[]): Promise<string[]> {
    return command === 'for-each-ref' ? [...refs.values()] : [];
  }

  async run(args: string[], { input = '' } = {}): Promise<string> {
    if (args[0] === 'cat-file') return input.trim().split('\n').map(show).join('');
    requireRoom();
    if (args.includes('commit-tree')) {
      const parent = args.includes('-p') ? args[args.indexOf('-p') + 1] : undefined;
      return String(objects.push({ text: objects[Number(args.at(-1))]?.text ?? '', parent }) - 1);
    }
    const [command, ref = '', commit = '', before] = args;
    if (command !== 'update-ref' || (refs.get(ref) ?? '') !== before) throw new Error(`Refused: git ${args.join(' ')}`);
    refs.set(ref, commit);
    if (disk.fillOdds > 0 && chance(disk.fillOdds)) disk.writesLeft = 0;
    runnerLife.spend();
    return '';
  }
}

export const farEnd = (): string[] => [];
