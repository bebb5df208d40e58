/** What Steward says outside the web app, in a form that each channel writes out in its own way. */

/** Its text is only ever text: the channel escapes it. `href` is always Steward's own making, and so is `app`, a Mini App's address. */
export type Span = string | { text: string; href?: string; strong?: boolean; app?: string };
/** An empty one separates paragraphs. */
export type Line = Span[];

export const BUTTON_WORDS = {
  approve: 'Approve once',
  deny: 'Deny',
  continue: 'Continue',
  continue_at_reset: 'Continue at reset',
  retry: 'Retry',
  stop: 'Stop',
  confirm: 'Confirm',
  approve_work: 'Approve',
  grant: 'Grant more',
  reject: 'Reject',
  snooze: 'Snooze 1 h',
} as const;
export type Button = keyof typeof BUTTON_WORDS;

export type Message = {
  lines: Line[];
  /** Session content, shown as it is below the lines. */
  excerpt: string | null;
  buttons: Button[];
  /** It arrives without a sound. */
  silent: boolean;
};

export const plainText = (lines: Line[]): string =>
  lines.map((line) => line.map((span) => (typeof span === 'string' ? span : span.text)).join('')).join('\n');
