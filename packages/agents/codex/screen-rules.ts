import { dialog, type Meaning, plain } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';
import { unwrap } from '../screen.ts';
import { failureOf } from './failures.ts';
import { type Layout, OPTION } from './layout.ts';

export type Ruled = Meaning & { rule: string };

type Rule = { name: string; why: string; match(layout: Layout, sighting: Sighting): Meaning | false };

const PERMISSION_PROMPT: Meaning = { state: 'permission_prompt', reason: 'permission_prompt' };
const QUESTION: Meaning = { state: 'question', reason: 'question' };

const KEY_HINT = /\b(?:enter|esc)\b(?! to interrupt\)).{0,8}\b[a-z]{4}|\bq (?:to )?(?:quit|close)/i;

const optionsIn = (panel: string[]): string[] => panel.flatMap((row) => OPTION.exec(row)?.[1] ?? []);
const hasMenu = (panel: string[]): boolean => panel.some((row) => /^ *[›>] \d/.test(row));
const hintsOf = (panel: string[]): string => unwrap(panel.slice(-2));
const needsAction = (title: string): boolean => /^\[ . \] Action Required/.test(title);
export const spins = (title: string): boolean => /^[\u2800-\u28ff]/.test(title);

/** A warning about the limit may stand at the right, under the last block. */
const lastRowOf = ({ blocks }: Layout): string =>
  blocks.at(-1)?.rows.findLast((row) => row !== '' && !/^ {8,}⚠/.test(row)) ?? '';

/** The `■` line that closed the last turn. A warning may follow it. */
function closingBanner({ turn }: Layout): string | null {
  const last = turn.findLast(({ rows }) => !rows[0]?.startsWith('⚠'));
  if (last?.kind !== 'banner') return null;
  const gap = last.rows.findIndex((row) => row === '' || row.startsWith('  └'));
  return unwrap(gap < 0 ? last.rows : last.rows.slice(0, gap)).slice(2);
}

/** For a screen with no composer. */
const PANEL_RULES: Rule[] = [
  {
    name: 'exit_message',
    why: 'The screen ends with the lines that Codex or tmux prints once the session is over.',
    match: ({ blocks, panel }) =>
      !hasMenu(panel) &&
      (blocks.at(-1)?.rows ?? [])
        .filter(Boolean)
        .slice(-5)
        .some((row) => /^(?:To continue this session|Pane is dead)/.test(row)) &&
      plain('session_ended'),
  },
  {
    name: 'question',
    why: 'A form with a question and a key to submit the answer stands in place of the input box.',
    match: ({ panel }) => /to submit (?:answer|all)|to add notes/.test(hintsOf(panel)) && QUESTION,
  },
  {
    name: 'trust_dialog',
    why: 'A menu asks whether to trust this folder.',
    match: ({ panel, title }) =>
      hasMenu(panel) &&
      !needsAction(title) &&
      panel.some((row) => /^ {0,2}(?:Trust this folder|Do you trust the contents)/.test(row)) &&
      dialog('trust_dialog'),
  },
  {
    name: 'permission_prompt',
    why: 'A menu that offers to allow a command, an edit or a tool stands in place of the input box.',
    match: ({ panel }) =>
      hasMenu(panel) &&
      optionsIn(panel).some((label) => /^(?:Yes|Allow|Approve)\b/.test(label)) &&
      panel.some((row) => /^ +(?:Would you like to|Do you want to (?:approve|allow)|Allow )/.test(row)) &&
      PERMISSION_PROMPT,
  },
  {
    name: 'action_required',
    why: 'The pane’s title says “Action Required”, and something covers the input box.',
    match: ({ title }) => needsAction(title) && PERMISSION_PROMPT,
  },
  {
    name: 'status_panel',
    why: 'The session status panel is open. It only shows things, and Esc closes it.',
    match: ({ panel }) =>
      !hasMenu(panel) &&
      panel.some((row) => /^ {2}>_ Session status\b/.test(row)) &&
      /\btabs · .*\besc close$/.test(hintsOf(panel)) &&
      dialog('read_only_panel', 'Escape'),
  },
  {
    name: 'other_panel',
    why: 'A menu or a panel that is not on the dismiss list stands in place of the input box.',
    match: ({ panel }) => (hasMenu(panel) || KEY_HINT.test(hintsOf(panel))) && dialog('unlisted_dialog'),
  },
];

/** For a screen with a composer. */
const COMPOSER_RULES: Rule[] = [
  {
    name: 'status_line',
    why: 'A status line with a running timer is above the input box. Codex’s own retries show there too.',
    match: ({ turn }) => turn.some(({ kind }) => kind === 'status') && plain('working'),
  },
  {
    name: 'interrupt_hint',
    why: 'The footer offers Esc to interrupt, or Tab to queue a message.',
    match: ({ composer }) => /esc to interrupt|tab to queue/.test(composer?.footer.at(-1) ?? '') && plain('working'),
  },
  {
    name: 'title_spinner',
    why: 'The pane’s title starts with a spinner.',
    match: ({ title }) => spins(title) && plain('working'),
  },
  {
    name: 'waiting_title',
    why: 'The pane’s title says “Action Required” while the input box is free.',
    match: ({ title }) => needsAction(title) && QUESTION,
  },
  {
    name: 'shortcuts_panel',
    why: 'The list of keyboard shortcuts is open. It only shows things, and Esc closes it.',
    match: ({ composer }) =>
      /^ +\? \/ esc close\b/.test(composer?.footer.at(-1) ?? '') && dialog('read_only_panel', 'Escape'),
  },
  {
    name: 'interrupted',
    why: 'The last thing above the input box is Codex’s line for an interrupted conversation.',
    match: (layout) => /^Conversation interrupted/.test(closingBanner(layout) ?? '') && plain('interrupted'),
  },
  {
    name: 'error_banner',
    why: 'The last thing above the input box is an error of Codex’s own, marked ■ in the first column.',
    match: (layout, sighting) => {
      const banner = closingBanner(layout);
      return banner !== null && failureOf(banner, sighting);
    },
  },
  {
    name: 'background_count',
    why: 'The turn is over, and the line above the input box counts background terminals that still run.',
    match: (layout) => /^ {2}\d+ background terminals? running · /.test(lastRowOf(layout)) && plain('background'),
  },
  {
    name: 'input_box',
    why: 'The input box is showing, with no status line or error above it.',
    match: () => plain('idle'),
  },
];

export const SCREEN_RULES: Rule[] = [...PANEL_RULES, ...COMPOSER_RULES];

/** What the screen and the title say: the first rule that matches. */
export function readScreen(layout: Layout, sighting: Sighting): Ruled {
  for (const rule of layout.composer ? COMPOSER_RULES : PANEL_RULES) {
    const meaning = rule.match(layout, sighting);
    if (meaning) return { ...meaning, rule: rule.name };
  }
  return { ...plain('unknown'), rule: 'no_rule' };
}
