import type { TelegramLink, TelegramView } from '@steward/protocol';
import { ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { buttonClass } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Clock } from '../../ui/time.tsx';

type OpenLinkProps = {
  link: TelegramLink | undefined;
  openLinks: TelegramView['openLinks'];
  label: string;
  /** What to do once it is open. */
  steps: string;
  /** When and where to send the command instead. */
  otherwise: string;
};

/** A one-time link, for as long as it can be used. */
export function OpenLink({ link, openLinks, label, steps, otherwise }: OpenLinkProps): ReactNode {
  const [expired, setExpired] = useState<TelegramLink>();
  const isOpen = openLinks.some(({ expiresAt }) => expiresAt === link?.expiresAt);
  useEffect(() => {
    if (!link || !isOpen) return;
    const timer = setTimeout(() => setExpired(link), Date.parse(link.expiresAt) - Date.now());
    return () => clearTimeout(timer);
  }, [link, isOpen]);

  if (link && link === expired) {
    return (
      <p role="status" className="rounded-md bg-hover p-3 text-soft">
        That link has expired. Make a new one.
      </p>
    );
  }
  if (!link || !isOpen) return null;
  return (
    <div className="flex flex-col gap-2.5 rounded-md bg-hover p-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <a href={link.url} target="_blank" rel="noreferrer" className={buttonClass('primary')}>
          <ExternalLink />
          {label}
        </a>
        <p>{steps}</p>
      </div>
      <p className="text-soft">{otherwise}</p>
      <Copyable label="Command to send" text={link.command} />
      <p role="status" className="text-faint text-xs">
        Waiting for Telegram. The link works once, until <Clock at={link.expiresAt} />.
      </p>
    </div>
  );
}
