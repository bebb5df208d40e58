import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRefusal, messageOf } from '../api/failure.ts';
import { Button } from './button.tsx';
import { Sentence } from './text.tsx';

type EmptyProps = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center px-4 py-14 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-raised text-faint shadow-card">
        <Icon className="size-5" />
      </span>
      <p className="font-medium text-base">{title}</p>
      {children && <p className="mt-1 text-pretty text-soft">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

const BAR_WIDTHS = ['w-2/5', 'w-3/4', 'w-3/5', 'w-1/2'];

export function Skeleton({ what }: { what: string }): ReactNode {
  return (
    <div role="status" aria-label={`Loading ${what}`} className="flex animate-pulse flex-col gap-4 p-4">
      {BAR_WIDTHS.map((width) => (
        <div key={width} className={`h-4 rounded-sm bg-hover ${width}`} />
      ))}
    </div>
  );
}

export function Failed({ what, error, retry }: { what: string; error: unknown; retry: () => void }): ReactNode {
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title={`Could not load ${what}`} action={<Button onClick={retry}>Try again</Button>}>
        <Sentence text={messageOf(error)} />
      </Empty>
    </div>
  );
}

type LoadedProps<Data> = {
  query: UseQueryResult<Data>;
  what: string;
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
};

/** What was loaded stays on screen while the server is out of reach, and goes once the server refuses it. */
export function Loaded<Data>({ query, what, loading, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined && !isRefusal(query.error)) return children(query.data);
  if (query.error) return <Failed what={what} error={query.error} retry={() => query.refetch()} />;
  return loading ?? <Skeleton what={what} />;
}

type LoadedRowsProps<Item> = Pick<LoadedProps<Item[]>, 'query' | 'what'> & {
  empty: string;
  row: (item: Item) => ReactNode;
};

/** A short list inside a panel. */
export function LoadedRows<Item>({ query, what, empty, row }: LoadedRowsProps<Item>): ReactNode {
  return (
    <Loaded query={query} what={what}>
      {(items) =>
        items.length === 0 ? (
          <p className="px-4 py-3 text-faint">{empty}</p>
        ) : (
          <ul className="divide-y">{items.map(row)}</ul>
        )
      }
    </Loaded>
  );
}
