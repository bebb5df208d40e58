/**
 * Codex leaves things out of a prompt without saying so: hidden characters, all but three lines of each file's edit, the
 * ends of long lines, and all but three of a tool's arguments. So a request counts as whole only when the text on screen
 * is found again in the call that the rollout recorded.
 */
import { type Capture, couldMislead, type Doubt } from '@steward/core';
import { keysOf, menuStart, type Request, textOf, unrecognised } from '../request.ts';
import { exactRowsOf, spell } from '../screen.ts';
import { landmarkOf, parseRecord, type RolloutRecord } from './records.ts';

type Shown = {
  /** From the heading down to the menu. */
  panel: string[];
  /** The conversation's last entry, where Codex draws a patch. */
  above: string[];
  /** The strings in the call that is waiting. */
  strings: string[];
};
type Kind = { heading: RegExp; read(shown: Shown): { rows: string[]; doubt: Doubt | null } };

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/gs;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gis;
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', 0: '\0' };
const CHANGED_LINE = /^ +\d+ ([+-].*)/;
const MOST_ARGUMENTS = 3;

const unescaped = (_: string, point?: string, unit?: string, byte?: string, sign = ''): string => {
  const code = point ?? unit ?? byte;
  return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[sign] ?? sign);
};

/** A call is a script or a JSON object. A string that the script computes is not found, which leaves a doubt. */
const stringsIn = (call: string): string[] =>
  (call.replace(/^\/\/.*/, '').match(STRING) ?? []).map((literal) => literal.slice(1, -1).replace(ESCAPE, unescaped));

const squeezed = (text: string): string => text.replace(/[ \t]+/g, ' ').trimEnd();

function readCommand({ panel, strings }: Shown): ReturnType<Kind['read']> {
  const start = panel.findIndex((row) => row.startsWith('  $ '));
  const command = start < 0 ? [] : panel.slice(start).with(0, panel[start]?.slice('  $ '.length) ?? '');
  // It drops a tab too, which joins two words into one.
  if (strings.some((string) => couldMislead(string) || string.includes('\t'))) {
    return { rows: panel, doubt: 'misleading' };
  }
  return { rows: panel, doubt: start >= 0 && strings.some((string) => spell(command, string)) ? null : 'cut' };
}

function readPatch({ panel, above, strings }: Shown): ReturnType<Kind['read']> {
  const [, added, removed] = /^• (?:Added|Edited|Deleted) .*\(\+(\d+) -(\d+)\)$/.exec(above[0] ?? '') ?? [];
  if (added === undefined) return { rows: panel, doubt: 'cut' };
  const edit = above.filter((row) => row.trim() !== '+ Show details').map((row) => `  ${row}`.trimEnd());
  const rows = [...textOf(edit).split('\n'), '', ...textOf(panel).split('\n')];
  if (strings.some(couldMislead)) return { rows, doubt: 'misleading' };

  const changed = above.flatMap((row) => CHANGED_LINE.exec(row)?.[1] ?? []).map(squeezed);
  const patches = strings.filter((string) => string.trimStart().startsWith('*** Begin Patch'));
  const recorded = patches.flatMap((patch) => patch.split('\n').filter((line) => /^[+-]/.test(line))).map(squeezed);
  const isWhole =
    patches.length === 1 &&
    changed.length === Number(added) + Number(removed) &&
    recorded.every((line) => changed.includes(line)) &&
    changed.every((line) => line.startsWith('-') || recorded.includes(line));
  return { rows, doubt: isWhole ? null : 'cut' };
}

function readToolCall({ panel, strings }: Shown): ReturnType<Kind['read']> {
  if (strings.some(couldMislead)) return { rows: panel, doubt: 'misleading' };
  const given = panel.slice(1).filter(Boolean);
  const isWhole =
    given.length < MOST_ARGUMENTS &&
    !given.some((row) => /(?:…|\.\.\.)$/.test(row)) &&
    strings.every((string) => given.some((row) => row.includes(string)));
  return { rows: panel, doubt: isWhole ? null : 'cut' };
}

const KINDS: Kind[] = [
  { heading: /^ {2}Would you like to run the following command\?$/, read: readCommand },
  { heading: /^ {2}Would you like to make the following edits\?$/, read: readPatch },
  { heading: /^ {2}Allow the .* MCP server to run tool ".*"\?$/, read: readToolCall },
];

function landmark(records: RolloutRecord[], name: ReturnType<typeof landmarkOf>): RolloutRecord | undefined {
  return records.findLast((record) => landmarkOf(record) === name);
}

export function request(capture: Capture): Request {
  const records = (capture.records ?? []).flatMap((record) => parseRecord(record) ?? []);
  const [call, result] = [landmark(records, 'call'), landmark(records, 'result')];
  // One script can ask for the same command twice, with only the first one's result in between.
  const occasion = `${call?.timestamp} ${result?.timestamp}`;

  const rows = exactRowsOf(capture.screen);
  const start = menuStart(rows);
  const entry = rows.findLastIndex((row, index) => index < start && /^\S/.test(row));
  // The first heading, since the command can quote another.
  const top = rows.findIndex((row, index) => index > entry && KINDS.some(({ heading }) => heading.test(row)));
  const kind = top < start ? KINDS.find(({ heading }) => heading.test(rows[top] ?? '')) : undefined;
  const menu = rows.slice(start).filter(Boolean);
  const keys = keysOf(
    menu,
    /^(?:Yes, proceed \(y\)|Allow {2,}Run the tool and continue)$/,
    /^(?:No, and tell|Cancel )/,
  );
  if (!kind || !keys || !/ esc to cancel$/.test(menu.at(-1) ?? ''))
    return unrecognised(rows.slice(entry + 1), occasion);

  const script = call?.payload.input ?? call?.payload.arguments;
  const shown = { panel: rows.slice(top, start), above: rows.slice(Math.max(entry, 0), top) };
  const read = kind.read({ ...shown, strings: stringsIn(script ?? '') });
  const isCut = script === undefined || shown.panel.some((row) => /^ +\[… \d+ lines?\]/.test(row));
  const doubts = new Set<Doubt>([...(isCut ? (['cut'] as const) : []), ...(read.doubt ? [read.doubt] : [])]);
  return { text: textOf(read.rows), doubts: [...doubts], keys, occasion };
}
