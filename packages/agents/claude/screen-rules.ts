import { dialog, type Meaning, plain } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';
import { unwrap } from '../screen.ts';
import { failureOf, isBanner, isComplaint } from './failures.ts';
import type { Block, Layout } from './layout.ts';
import type { RuleName } from './why.ts';

/** `noTyping` marks a screen on which a line would do more than start a turn, even with the box free. */
export type ScreenReading = Meaning & { rule: RuleName; noTyping?: boolean };

type Rule = {
  name: RuleName;
  match(layout: Layout, sighting: Sighting): (Meaning & { noTyping?: boolean }) | false;
};

export const PERMISSION_PROMPT: Meaning = { state: 'permission_prompt', reason: 'permission_prompt' };
export const QUESTION: Meaning = { state: 'question', reason: 'question' };

const KEY_HINT = /\b(?:enter|esc|escape|tab|space|ctrl\+\w) to \w+/i;
const SELECTED_OPTION = /^ +❯ \S/;
const TURN_SUMMARY = /^\S+ for \d+[hms]\b/;
const SPINNER = /…|\.\.\.|retry(?:ing)? in|esc to interrupt/i;
const RETRY_COUNTDOWN = /(?:^| )Retrying in \d/i;
const TASK_COUNT = /(?:^|· )\d+ (?:background |local )?(?:shell|bash|task|monitor|agent|workflow)(?:e?s)?(?: ·|$| {2})/;

const has = (rows: string[], pattern: RegExp): boolean => rows.some((row) => pattern.test(row));
const hasOption = (panel: string[], label: RegExp): boolean =>
  panel.some((row) => label.test(/^ +(?:❯ )?\d\. (.*)/.exec(row)?.[1] ?? ''));

/** The last thing that a block does not merely hang under, as a tip or a task list hangs under the spinner. */
const lastHead = (blocks: Block[]): Block | undefined => blocks.findLast(({ kind }) => kind !== 'result');

export const isRetrying = (block: Block | undefined): boolean =>
  block !== undefined &&
  RETRY_COUNTDOWN.test(block.text) &&
  (isBanner(block.text) || (block.kind === 'result' && /\battempt \d+\/\d/.test(block.text)));

/** The banner that ended the last turn, if one did. Only a reply that ended well is followed by a "done" line. */
function closingBanner({ blocks }: Layout): { text: string; isToolOutput: boolean; isSummed: boolean } | null {
  const last = blocks.at(-1);
  const isSummed = last?.kind === 'status' && TURN_SUMMARY.test(last.text) && !/\bdone\b/.test(last.text);
  const [banner, parent] = blocks.slice(-3, isSummed ? -1 : undefined).reverse();
  if (!banner || !['reply', 'notice', 'result'].includes(banner.kind)) return null;
  // What hangs right under a prompt is the CLI's own, unless the prompt ran a command or attached a file.
  const isUnderPrompt = banner.kind === 'result' && parent?.kind === 'prompt' && !/^[/!#]|(?:^| )@/.test(parent.text);
  if (!isBanner(banner.text) && !(isUnderPrompt && isComplaint(banner.text))) return null;
  const isUnderCall = parent?.kind === 'shell' || (parent?.kind === 'reply' && /^[\w:. -]+\(/.test(parent.text));
  return { text: banner.text, isToolOutput: banner.kind === 'result' && isUnderCall, isSummed };
}

/** A banner names its zone and a footer or a menu does not, so the banner is read first. */
function quotaOf({ blocks, footer, panel }: Layout, sighting: Sighting): Meaning {
  const turn = blocks.slice(blocks.findLastIndex(({ kind }) => kind === 'prompt') + 1).slice(-2);
  const texts = [...turn.map(({ text }) => text).filter(isBanner), unwrap(footer), unwrap(panel)];
  return failureOf(texts.join(' · '), sighting, 'usage_limit');
}

/** For a screen with no input box. */
const PANEL_RULES: Rule[] = [
  {
    name: 'exit_message',
    match: ({ panel }) =>
      has(panel.slice(-6), /^(?:Resume this session with|Pane is dead|\S.*[$%#]$)/) && plain('session_ended'),
  },
  {
    // A shell's prompt, under whatever the CLI left behind.
    name: 'foreign_text',
    match: ({ panel }) => /^\S/.test(panel.at(-1) ?? '') && plain('unknown'),
  },
  {
    name: 'question',
    match: ({ panel }) =>
      (hasOption(panel, /^(?:Type something|Chat about this|Submit answers)/) ||
        /^ +(?:Ask ·|←? *[☐☒])/.test(panel[0] ?? '')) &&
      QUESTION,
  },
  {
    name: 'trust_dialog',
    match: ({ panel }) =>
      has(panel, /^ +(?:❯ )?(?:\d\. )?Yes, I trust this|^ +Do you trust the files/) && dialog('trust_dialog'),
  },
  {
    name: 'permission_prompt',
    match: ({ panel }) =>
      hasOption(panel, /^(?:Yes|Allow)\b/) &&
      /Do you want to (?!use this API key)|like to proceed|wants to|tab to amend|tell Claude what to|Yes, and don['’]t ask again/i.test(
        unwrap(panel),
      ) &&
      PERMISSION_PROMPT,
  },
  {
    name: 'quota_menu',
    match: (layout, sighting) =>
      hasOption(layout.panel, /wait for (?:\w+ ){0,2}(?:limit|reset)/i) && quotaOf(layout, sighting),
  },
  {
    name: 'read_only_panel',
    match: ({ panel }) =>
      /^ +(?:Settings:? +Status +Config|Help +General)\b/.test(panel[0] ?? '') &&
      !has(panel, /[❯⌕]/) &&
      /esc to (?:close|cancel)$/i.test(unwrap(panel)) &&
      dialog('read_only_panel', 'Escape'),
  },
  {
    name: 'other_panel',
    match: ({ panel }) =>
      (has(panel, SELECTED_OPTION) || KEY_HINT.test(unwrap(panel.slice(-3)).replace(/esc to interrupt/i, ''))) &&
      dialog('unlisted_dialog'),
  },
];

/** For a screen with an input box. */
const BOX_RULES: Rule[] = [
  {
    name: 'interrupt_hint',
    match: ({ footer }) => /esc to interrupt/.test(unwrap(footer)) && plain('working'),
  },
  {
    name: 'spinner',
    match: ({ blocks }) => {
      const head = lastHead(blocks);
      return head?.kind === 'status' && SPINNER.test(head.text) && !TURN_SUMMARY.test(head.text) && plain('working');
    },
  },
  {
    name: 'retry_countdown',
    match: ({ blocks }) => isRetrying(blocks.at(-1)) && plain('working'),
  },
  {
    name: 'survey',
    match: ({ blocks }) =>
      /^How is Claude doing.* 0: Dismiss$/.test(blocks.at(-1)?.text ?? '') && dialog('survey', '0'),
  },
  {
    name: 'one_key_question',
    match: ({ blocks }) => has(blocks.at(-1)?.rows ?? [], /^ +[y01]: \w.* [n\d]: \w/) && dialog('unlisted_dialog'),
  },
  {
    name: 'quota_wait',
    match: (layout, sighting) =>
      (has(layout.footer, /^ +Continuing automatically/) ||
        /^Usage limit reached.* continu\w+ automatically/.test(layout.blocks.at(-1)?.text ?? '')) && {
        ...quotaOf(layout, sighting),
        noTyping: true,
      },
  },
  {
    name: 'error_banner',
    match: (layout, sighting) => {
      const banner = closingBanner(layout);
      if (!banner) return false;
      const failure = failureOf(banner.text, sighting);
      if (banner.isToolOutput && !banner.isSummed && failure.state !== 'quota') return false;
      // Older versions sum up a failed turn just as they do a reply that quotes an error.
      return { ...failure, noTyping: banner.isSummed };
    },
  },
  {
    name: 'error_placeholder',
    match: ({ box, blocks }, sighting) => {
      const text = blocks.at(-1)?.text ?? '';
      if (box?.placeholder.startsWith('Once fixed')) return failureOf(text, sighting, 'invalid_request');
      return box?.placeholder === 'Send a message to try again' && failureOf(text, sighting);
    },
  },
  {
    name: 'interrupted',
    match: ({ blocks }) => /^Interrupted(?:$| [·∙]| by user)/.test(blocks.at(-1)?.text ?? '') && plain('interrupted'),
  },
  {
    name: 'background_count',
    match: ({ footer }) => footer.some((row) => TASK_COUNT.test(row.trim())) && plain('background'),
  },
  {
    name: 'background_wait',
    match: ({ blocks }) => {
      const head = lastHead(blocks);
      return head?.kind === 'status' && /^Waiting for \d+ /.test(head.text) && plain('background');
    },
  },
  { name: 'input_box', match: () => plain('idle') },
];

export const SCREEN_RULE_NAMES: string[] = [...PANEL_RULES, ...BOX_RULES].map(({ name }) => name);

/** What the screen alone says: the first rule that matches. */
export function readScreen(layout: Layout, sighting: Sighting): ScreenReading {
  for (const { name, match } of layout.box ? BOX_RULES : PANEL_RULES) {
    const meaning = match(layout, sighting);
    if (meaning) return { ...meaning, rule: name };
  }
  return { ...plain('unknown'), rule: 'no_rule' };
}
