/** What a permission prompt asks, read from its screen. Reading it sends no key. */
import type { Doubt } from '@steward/core';

export type Request = {
  /** As the CLI shows it, without its options. It is not redacted. */
  text: string;
  /** What the CLI's screen and records give cause to doubt. */
  doubts: Doubt[];
  /** By their tmux names: the digit of the option that approves once, and what denies. Null for an unknown prompt. */
  keys: { approve: `${number}`; deny: 'Escape' } | null;
  /** Differs when the same request is made again, and stays the same while it waits. */
  occasion: string;
};

type Option = { digit: `${number}`; label: string; isSelected: boolean };

const OPTION = /^ {0,4}([❯›] )?(\d)\. (.*)/;
const SHOWN_ROWS = 60;

/** Text that the request quotes can look like a menu, but only above the real one. */
export const menuStart = (rows: string[]): number => rows.findLastIndex((row) => OPTION.exec(row)?.[2] === '1');

function optionsIn(menu: string[]): Option[] {
  return menu.flatMap((row) => {
    const [, mark, digit, label] = OPTION.exec(row) ?? [];
    return label ? [{ digit: digit as Option['digit'], label, isSelected: mark !== undefined }] : [];
  });
}

/**
 * The keys for a menu that has exactly one option to approve once, and one to refuse. A selection that has been moved
 * means that someone is at the terminal, perhaps in a text field, where a digit would be typed.
 */
export function keysOf(menu: string[], once: RegExp, refusal: RegExp): Request['keys'] {
  const options = optionsIn(menu);
  const [yes, another] = options.filter(({ label }) => once.test(label));
  const isKnown = yes?.isSelected && !another && options.some(({ label }) => refusal.test(label));
  return isKnown ? { approve: yes.digit, deny: 'Escape' } : null;
}

/** Without the margin that all rows share, or blank rows at either end. */
export function textOf(rows: string[]): string {
  const margin = Math.min(...rows.filter(Boolean).map((row) => row.search(/[^ ]/)));
  return rows
    .map((row) => row.slice(margin))
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}

export function unrecognised(rows: string[], occasion: string): Request {
  return { text: textOf(rows.slice(-SHOWN_ROWS)), doubts: ['unrecognised'], keys: null, occasion };
}
