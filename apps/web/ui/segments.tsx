import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

type SegmentsProps = { label: string; off: string; on: string; value: boolean; onValue: (value: boolean) => void };

/** A choice between two named views. */
export function Segments({ label, off, on, value, onValue }: SegmentsProps): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value ? on : off}
      onValueChange={(words) => words && onValue(words === on)}
      className="inline-flex shrink-0 rounded-md bg-hover p-0.5"
    >
      {[off, on].map((words) => (
        <ToggleGroup.Item
          key={words}
          value={words}
          className="h-6 rounded-sm px-2.5 font-medium text-soft text-xs pointer-coarse:h-8 data-[state=on]:bg-raised data-[state=on]:text-ink data-[state=on]:shadow-card"
        >
          {words}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
