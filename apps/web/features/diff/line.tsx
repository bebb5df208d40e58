import { spellInvisible } from '@steward/core';
import { clsx } from 'clsx';
import { Plus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { counted } from '../../ui/text.tsx';
import type { highlight } from './highlight.ts';
import { type Line, placeOf } from './rows.ts';
import { Visible } from './visible.tsx';

const GUTTER = 'relative flex shrink-0 select-none items-start text-soft';
const NUMBER = 'w-11 pr-1.5 text-right';
const REMARK = 'ml-2 select-none rounded-sm bg-hover px-1 font-sans text-soft';

type LinesProps = {
  path: string;
  lines: (Line | null)[];
  colour: typeof highlight | undefined;
  /** Absent for a reader who cannot comment. */
  onComment: ((path: string, line: Line) => void) | undefined;
};

type CellProps = Omit<LinesProps, 'lines'> & { line: Line; side: 'old' | 'new' | 'both' };

function Cell({ path, line, side, colour, onComment }: CellProps): ReactNode {
  const place = placeOf(line);
  const numbers =
    side === 'both' ? (
      <>
        <span className={clsx(NUMBER, place.side === 'new' && 'max-sm:hidden')}>{line.oldNumber}</span>
        <span className={clsx(NUMBER, place.side === 'old' && 'max-sm:hidden')}>{line.newNumber}</span>
      </>
    ) : (
      <span className={NUMBER}>{line[`${side}Number`]}</span>
    );
  return (
    <div data-sign={line.sign} className={clsx('group flex min-w-0 flex-1', side === 'new' && 'border-l')}>
      {onComment ? (
        <button
          type="button"
          tabIndex={-1}
          data-side={side}
          aria-label={`Comment on ${place.side === 'old' ? 'removed ' : ''}line ${place.line} of ${spellInvisible(path)}`}
          className={clsx(GUTTER, 'scroll-mt-12 -outline-offset-2 hover:text-ink')}
          onClick={() => onComment(path, line)}
        >
          {numbers}
          <Plus className="absolute top-0.5 -right-4 rounded-sm bg-accent text-on-accent opacity-0 group-hover:opacity-100 group-has-focus-visible:opacity-100" />
        </button>
      ) : (
        <span className={GUTTER}>{numbers}</span>
      )}
      <span className="mr-1 w-4 shrink-0 select-none text-center text-soft">{line.sign}</span>
      <code className="wrap-anywhere min-w-0 flex-1 whitespace-break-spaces pr-3 [font-variant-ligatures:none] [tab-size:4]">
        <Visible text={line.text} tokens={colour?.(path, line)} partner={line.partner} />
        {line.cut && <span className={REMARK}>{counted(line.cut, 'more character')} not shown</span>}
        {line.unended && <span className={REMARK}>No newline at the end</span>}
      </code>
    </div>
  );
}

export const Lines = memo(function Lines({ lines, ...rest }: LinesProps): ReactNode {
  const sides = lines.length === 1 ? (['both'] as const) : (['old', 'new'] as const);
  return (
    <div className="flex font-mono text-xs leading-5 pointer-coarse:leading-6">
      {sides.map((side, index) => {
        const line = lines[index];
        if (line) return <Cell key={side} line={line} side={side} {...rest} />;
        return <div key={side} className={clsx('flex-1 bg-sunken', side === 'new' && 'border-l')} />;
      })}
    </div>
  );
});
