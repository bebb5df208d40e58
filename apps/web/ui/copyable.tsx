import { Copy } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { toast } from 'sonner';
import { IconButton } from './button.tsx';

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const code = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      toast('Copied');
    } catch {
      // Over plain HTTP, away from loopback, a page has no clipboard.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      toast('Selected. This browser leaves the copying to you.');
    }
  }

  return (
    <figure aria-label={label} className="flex items-center gap-2 rounded-md border bg-surface py-0.5 pr-0.5 pl-2.5">
      <code ref={code} className="wrap-anywhere min-w-0 flex-1 select-all py-1 font-mono text-ink text-xs">
        {text}
      </code>
      <IconButton icon={Copy} label="Copy" onClick={copy} />
    </figure>
  );
}

/** A secret that the server keeps only a hash of. */
export function ShownOnce({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="flex flex-col gap-2 rounded-md bg-hover p-3">
      <p role="status">Copy it now: it is not shown again.</p>
      <Copyable label={label} text={text} />
    </div>
  );
}
