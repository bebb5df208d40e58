import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';

export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    <code className="wrap-anywhere inline-block rounded-sm bg-hover px-1 py-px font-mono text-xs">{children}</code>
  );
}

/** One of Steward's own sentences, which mark commands with backticks. */
export function Sentence({ text }: { text: string }): ReactNode {
  return (
    <span className="wrap-anywhere">
      {/* biome-ignore lint/suspicious/noArrayIndexKey: the parts of a sentence never change places. */}
      {text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <Code key={index}>{part}</Code> : part))}
    </span>
  );
}

const FOLD_AT = { chars: 1200, lines: 14 };

/** What a person or an agent wrote, exactly as written. */
export function PlainText({ text, fold = true }: { text: string; fold?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const long = fold && (text.length > FOLD_AT.chars || text.split('\n').length > FOLD_AT.lines);
  return (
    <div className="min-w-0">
      <p className={clsx('wrap-anywhere whitespace-pre-wrap text-base', long && !open && 'line-clamp-8')}>{text}</p>
      {long && (
        <button type="button" aria-expanded={open} className="mt-1 text-accent-ink" onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}

/** Text from a terminal, scrolled to its end, where the trouble is. */
export function Output({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure aria-label={label} className="min-w-0 overflow-hidden rounded-md border bg-sunken">
      <figcaption className="border-b px-3 py-1.5 text-faint text-xs">{label}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus, or no key can scroll it. */}
      <div tabIndex={0} className="flex max-h-72 flex-col-reverse overflow-auto -outline-offset-2">
        <pre className="w-max p-3 font-mono text-soft text-xs">{text}</pre>
      </div>
    </figure>
  );
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
