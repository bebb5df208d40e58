import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_CLASS, type Tone } from './chip.tsx';

type BannerProps = { tone: Tone; icon: LucideIcon; inset?: boolean; children: ReactNode };

export function Banner({ tone, icon: Icon, inset, children }: BannerProps): ReactNode {
  return (
    <div
      role={tone === 'neutral' ? 'note' : 'alert'}
      className={clsx('flex shrink-0 gap-2.5 py-2', inset ? 'rounded-md px-3' : 'border-b px-4', TONE_CLASS[tone])}
    >
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0">{children}</div>
    </div>
  );
}
