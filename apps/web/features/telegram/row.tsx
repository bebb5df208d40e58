import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '../../ui/chip.tsx';

type RowProps = {
  label: string;
  icon: LucideIcon;
  title: string;
  about: ReactNode;
  problem?: string | null;
  actions?: ReactNode;
  children?: ReactNode;
};

export function Row({ label, icon: Icon, title, about, problem, actions, children }: RowProps): ReactNode {
  return (
    <li aria-label={label} className="flex flex-col gap-3 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Icon className="text-faint" />
        <div className="min-w-0 flex-1 basis-44">
          <p className="wrap-anywhere font-medium">
            {title} {problem && <Chip text="Failing" tone="needs_you" />}
          </p>
          <p className="text-faint text-xs">{about}</p>
        </div>
        {actions && <div className="flex gap-1.5">{actions}</div>}
      </div>
      {problem && <p className="wrap-anywhere text-need">{problem}</p>}
      {children}
    </li>
  );
}
