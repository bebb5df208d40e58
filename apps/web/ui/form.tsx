import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react';
import type { z } from 'zod';
import { messageOf } from '../api/failure.ts';
import { Sentence } from './text.tsx';

function submitOnChord(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

type FormProps = Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: () => void; busy: boolean };

/** Ctrl or ⌘ with Enter submits from any field, and a refused form puts the cursor in its first wrong one. */
export function Form({ onSubmit, busy, ...rest }: FormProps): ReactNode {
  return (
    <form
      noValidate
      // Submitted before the page's script has loaded, a GET would put a password in the address.
      method="post"
      onKeyDown={submitOnChord}
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        const form = event.currentTarget;
        onSubmit();
        requestAnimationFrame(() => form.querySelector<HTMLElement>('[aria-invalid]')?.focus());
      }}
      {...rest}
    />
  );
}

export function FormError({ error }: { error: unknown }): ReactNode {
  if (!error) return null;
  return (
    <p role="alert" className="rounded-md bg-need-wash px-3 py-2 text-need">
      <Sentence text={messageOf(error)} />
    </p>
  );
}

export type Problems<Values> = Partial<Record<keyof Values, string>>;
type Check<Values> = { problems: Problems<Values>; ifValid: (send: (values: Values) => void) => void };

/** Holds a form to the API's own schema. Too much is refused as it is typed; other faults wait for a submit. */
export function useCheck<Values extends object>(schema: z.ZodType<Values>, values: object): Check<Values> {
  const [refused, setRefused] = useState(false);
  const result = schema.safeParse(values);
  const problems: Problems<Values> = {};
  for (const { code, path, message } of result.error?.issues ?? []) {
    if (refused || code === 'too_big') problems[path[0] as keyof Values] ??= message;
  }
  return {
    problems,
    ifValid(send) {
      setRefused(!result.success);
      if (result.success) send(result.data);
    },
  };
}

type Binding = { value: string; problem: string | undefined; onValue: (value: string) => void };

/** Ties each of a form's text fields, by name, to its value and its problem. */
export function bindFields<Name extends string>(
  values: Record<Name, string>,
  problems: Problems<Record<NoInfer<Name>, string>>,
  set: (name: NoInfer<Name>, value: string) => void,
): (name: Name) => Binding {
  return (name) => ({ value: values[name], problem: problems[name], onValue: (value) => set(name, value) });
}

/** An empty box is no number, though `Number` would call it zero. */
export const typedNumber = (text: string): number => (text.trim() === '' ? Number.NaN : Number(text));

/** The entries of `values` that differ from `saved`. */
export function changesTo<Values extends object>(saved: Values, values: Partial<Values>): Partial<Values> {
  const changed = Object.entries(values).filter(([key, value]) => value !== saved[key as keyof Values]);
  return Object.fromEntries(changed) as Partial<Values>;
}
