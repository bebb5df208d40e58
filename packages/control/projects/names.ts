import { LIMITS } from '@steward/core';

/** Leaves room for a dash and a number. */
const STEM_CHARS = LIMITS.nameChars - 8;

/** The closest thing to a folder's or a host's name that is a valid name and is not taken. */
export function freeName(proposed: string, taken: string[], fallback = 'project'): string {
  const stem =
    proposed
      .normalize()
      .slice(0, STEM_CHARS)
      .replace(/[^\p{L}\p{N}._-]+/gu, '-')
      .replace(/^[._-]+|-+$/g, '') || fallback;
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}
