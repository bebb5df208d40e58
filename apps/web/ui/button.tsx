import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const LOOKS = {
  primary: 'bg-accent text-on-accent shadow-card hover:brightness-110',
  plain: 'border border-line-strong bg-raised text-ink shadow-card hover:border-faint',
  quiet: 'text-soft hover:bg-hover hover:text-ink',
  danger: 'border border-need/40 bg-need-wash text-need hover:border-need',
};
type Look = keyof typeof LOOKS;

const SHAPE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:pointer-events-none disabled:opacity-50 aria-disabled:opacity-60 [&>svg]:size-3.5';
const SIZES = { normal: 'h-8 px-3 pointer-coarse:h-9', small: 'h-6 px-2 text-xs pointer-coarse:h-8' };

/** For a link that looks like a button. */
export const buttonClass = (look: Look = 'plain', size: keyof typeof SIZES = 'normal'): string =>
  clsx(SHAPE, SIZES[size], LOOKS[look]);

type ButtonProps = ComponentProps<'button'> & {
  look?: Look;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  /** Ignores presses while a request is out, and keeps the focus, which `disabled` would drop. */
  busy?: boolean;
};

export function Button({
  look,
  size,
  icon: Icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      className={clsx(buttonClass(look, size), className)}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ComponentProps<'button'> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(SHAPE, LOOKS.quiet, 'size-7 pointer-coarse:size-9 [&>svg]:size-4', className)}
      {...rest}
    >
      <Icon />
    </button>
  );
}
