/** A view's state lives in the query string. Changing it asks the server for nothing, so it is instant. */
import { useSearchParams } from 'next/navigation';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

export type QueryChange = Record<string, string | string[] | null>;

export function withQuery(query: string, change: QueryChange): string {
  const params = new URLSearchParams(query);
  for (const [name, values] of Object.entries(change)) {
    params.delete(name);
    for (const value of [values ?? []].flat()) if (value !== '') params.append(name, value);
  }
  return `${params}` === '' ? '' : `?${params}`;
}

export function changeQuery(change: QueryChange, step: 'pushState' | 'replaceState' = 'pushState'): void {
  history[step](null, '', location.pathname + withQuery(location.search, change));
}

export function QueryLink({ change, ...rest }: ComponentProps<'a'> & { change: QueryChange }): ReactNode {
  const query = useSearchParams().toString();
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    changeQuery(change);
  }
  return <a href={withQuery(query, change) || '?'} onClick={follow} {...rest} />;
}

export { boardPath, cardPath, fleetPath, runnersPath, standingPath } from '@steward/core';
