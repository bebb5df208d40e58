import type { Chip as ChipWords } from '@steward/core';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export type Tone = ChipWords['tone'];

export const TONE_CLASS: Record<Tone, string> = {
  neutral: 'bg-hover text-soft',
  steward: 'bg-watch-wash text-watch',
  needs_you: 'bg-need-wash text-need',
  proven: 'bg-proven-wash text-proven',
};

export function Chip({ text, tone = 'neutral' }: { text: string; tone?: Tone }): ReactNode {
  return (
    <span
      data-tone={tone}
      className={clsx('inline-block rounded-sm px-1.5 py-0.5 font-medium text-xs', TONE_CLASS[tone])}
    >
      {text}
    </span>
  );
}
