import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

/** Phones zoom in on a control whose text is under 16 px. */
export const CONTROL =
  'w-full rounded-md border border-line-strong bg-raised px-2.5 text-ink placeholder:text-faint focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-soft aria-invalid:border-need aria-invalid:outline-need pointer-coarse:text-lg';
export const ONE_LINE = 'h-8 pointer-coarse:h-9';

type Labelled = {
  label: string;
  hint?: ReactNode;
  /** What is wrong, worded to follow the label: "is empty". */
  problem?: string;
  className?: string;
};
type Typed = { value: string; onValue: (value: string) => void };
type Wiring = { id: string; 'aria-invalid': true | undefined; 'aria-describedby': string };

function Field(props: Labelled & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const { label, hint, problem, className, children } = props;
  const id = useId();
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-invalid': problem ? true : undefined, 'aria-describedby': `${id}-note` })}
      <p id={`${id}-note`} className={clsx('text-xs empty:hidden', problem ? 'text-need' : 'text-faint')}>
        {problem ? <span role="alert">{`${label} ${problem}.`}</span> : hint}
      </p>
    </div>
  );
}

export function TextField(props: Labelled & Typed & ComponentProps<'input'>): ReactNode {
  const { label, hint, problem, className, onValue, ...rest } = props;
  return (
    <Field {...{ label, hint, problem, className }}>
      {(wiring) => (
        <input
          autoComplete="off"
          className={clsx(CONTROL, ONE_LINE)}
          onChange={(event) => onValue(event.target.value)}
          {...wiring}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea(props: Labelled & Typed & ComponentProps<'textarea'>): ReactNode {
  const { label, hint, problem, className, onValue, rows = 3, ...rest } = props;
  return (
    <Field {...{ label, hint, problem, className }}>
      {(wiring) => (
        <textarea
          rows={rows}
          style={{ minHeight: `calc(${rows}lh + 1rem)` }}
          className={clsx(CONTROL, 'field-sizing-content max-h-[45dvh] py-1.5')}
          onChange={(event) => onValue(event.target.value)}
          {...wiring}
          {...rest}
        />
      )}
    </Field>
  );
}

type SelectProps<Value extends string> = Omit<ComponentProps<'select'>, 'value'> & {
  value: Value;
  onValue: (value: Value) => void;
  options: readonly (readonly [value: Value, words: string])[];
};

export function Select<Value extends string>({ options, onValue, className, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <select
        className={clsx(CONTROL, ONE_LINE, 'block appearance-none truncate pr-7')}
        onChange={(event) => onValue(event.target.value as Value)}
        {...rest}
      >
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-faint" />
    </span>
  );
}

export function SelectField<Value extends string>(props: Labelled & SelectProps<Value>): ReactNode {
  const { label, hint, problem, className, ...rest } = props;
  return <Field {...{ label, hint, problem, className }}>{(wiring) => <Select {...wiring} {...rest} />}</Field>;
}

type CheckboxProps = { checked: boolean; onChecked: (checked: boolean) => void; hint?: string; children: ReactNode };

export function Checkbox({ checked, onChecked, hint, children }: CheckboxProps): ReactNode {
  const hintId = useId();
  return (
    <div>
      <label className="flex cursor-pointer items-start gap-2.5">
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0"
          checked={checked}
          aria-describedby={hint && hintId}
          onChange={(event) => onChecked(event.target.checked)}
        />
        <span className="wrap-anywhere">{children}</span>
      </label>
      {hint && (
        <p id={hintId} className="mt-0.5 pl-6.5 text-soft">
          {hint}
        </p>
      )}
    </div>
  );
}
