/** What a person or an agent wrote, as Markdown. HTML stays text, nothing is loaded, and links go only to the web or mail. */
import { clsx } from 'clsx';
import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import './markdown.css';
import { isQuickToParse } from './markdown-cost.ts';
import { PLUGINS } from './markdown-plugins.ts';
import { PlainText } from './text.tsx';

const FOLD_AT = { chars: 1500, lines: 30 };

const safeAddress = (address: string): string => (/^(https?:\/\/|mailto:)/i.test(address) ? address : '');

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer nofollow">
      {children || href}
    </a>
  );
}

/** A text does not know where on a page it stands, so its headings only look like headings. */
function Heading({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
  return <p data-heading={Math.min(Number(node?.tagName[1]), 3)}>{children}</p>;
}

const COMPONENTS: Components = {
  ...{ h1: Heading, h2: Heading, h3: Heading, h4: Heading, h5: Heading, h6: Heading },
  a: Link,
  img: ({ src, alt }) => <Link href={typeof src === 'string' ? src : ''}>{`[Image${alt ? `: ${alt}` : ''}]`}</Link>,
  input: ({ checked }) =>
    checked ? <SquareCheck role="img" aria-label="Done" /> : <Square role="img" aria-label="To do" />,
  th: ({ children, style }) => (children ? <th style={style}>{children}</th> : <td />),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled by keyboard too.
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
};

const Rendered = memo(function Rendered({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={safeAddress}>
      {text}
    </ReactMarkdown>
  );
});

export function Markdown({ text, fold = true }: { text: string; fold?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!isQuickToParse(text)) {
    return (
      <div className="flex min-w-0 flex-col gap-1">
        <PlainText text={text} fold={fold} />
        <p className="text-faint text-xs">Shown as it was written: it has too much markup to format quickly.</p>
      </div>
    );
  }
  const long = fold && (text.length > FOLD_AT.chars || text.split('\n').length > FOLD_AT.lines);
  return (
    <div className="min-w-0">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a link under the fold must be seen when it is reached. */}
      <div className={clsx('markdown', long && !open && 'folded')} onFocus={() => setOpen(true)}>
        <Rendered text={text} />
      </div>
      {long && (
        <button type="button" aria-expanded={open} className="mt-1 text-accent-ink" onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
