import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';

const KEYS: { name: string; text: string; icon?: LucideIcon }[] = [
  { name: 'Esc', text: '\x1b' },
  { name: 'Tab', text: '\t' },
  { name: 'Ctrl-C', text: '\x03' },
  { name: 'Left', text: '\x1b[D', icon: ArrowLeft },
  { name: 'Up', text: '\x1b[A', icon: ArrowUp },
  { name: 'Down', text: '\x1b[B', icon: ArrowDown },
  { name: 'Right', text: '\x1b[C', icon: ArrowRight },
  { name: 'Enter', text: '\r' },
];

/** The keys that a phone's keyboard lacks. */
export function SoftKeys({ onKey }: { onKey: (text: string) => void }): ReactNode {
  return (
    <fieldset aria-label="Keys" className="hidden min-w-0 shrink-0 gap-1 pointer-coarse:flex max-sm:flex">
      {KEYS.map(({ name, text, icon }) => (
        <Button
          key={name}
          icon={icon}
          aria-label={icon && name}
          className="grow px-0! text-xs"
          // The focus stays in the terminal, and the soft keyboard with it.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onKey(text)}
        >
          {!icon && name}
        </Button>
      ))}
    </fieldset>
  );
}
