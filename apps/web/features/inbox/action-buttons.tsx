import type { InboxItem } from '@steward/protocol';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { KeyHint } from '../../ui/key.tsx';
import { useShortcut } from '../../ui/shortcut.ts';
import { counted } from '../../ui/text.tsx';
import { ACTION_NAMES, ACTIONS, type ActionName, applies, consequenceOf, nameOf } from './actions.ts';

/** A key acts only on what can be seen. If its row was scrolled away, the first press brings it back. */
function press(button: HTMLElement): void {
  const row = button.closest('li');
  const window = button.closest('[data-scrolls]')?.getBoundingClientRect();
  const box = row?.getBoundingClientRect();
  if (box && window && (box.bottom < window.top || box.top > window.bottom)) row?.scrollIntoView({ block: 'nearest' });
  else button.click();
}

type KeyButtonProps = ComponentProps<typeof Button> & { shortcut: string; hot: boolean };

/** While it is `hot`, its key clicks it, so a key can do nothing that the button would not. */
export function KeyButton({ shortcut, hot, children, ref: _, ...rest }: KeyButtonProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useShortcut(shortcut, () => button.current && press(button.current), { enabled: hot });
  return (
    <Button ref={button} size="small" aria-keyshortcuts={hot ? shortcut : undefined} {...rest}>
      {children}
      {hot && <KeyHint>{shortcut}</KeyHint>}
    </Button>
  );
}

type ActionButtonsProps = {
  items: InboxItem[];
  hot: boolean;
  /** Each button then says how many of the items it would reach. */
  counts?: boolean;
  onAct: (name: ActionName) => void;
};

export function ActionButtons({ items, hot, counts, onAct }: ActionButtonsProps): ReactNode {
  return ACTION_NAMES.map((name) => {
    const reached = items.filter((item) => applies(name, item));
    const [first, second] = reached;
    // Each approval is of one piece of work that was read.
    if (!first || (counts && name === 'approve')) return null;
    const { key, label } = ACTIONS[name];
    const cards = reached.flatMap((item) => (item.type === 'card' ? item.card : []));
    const consequence = consequenceOf(name, cards);
    const look = hot && 'primary' in ACTIONS[name] ? 'primary' : 'plain';
    const button = (
      <KeyButton key={name} shortcut={key} hot={hot} look={look} onClick={consequence ? undefined : () => onAct(name)}>
        {counts ? `${label} ${reached.length}` : label}
      </KeyButton>
    );
    if (!consequence) return button;
    return (
      <Confirm
        key={name}
        question={`${label} ${second ? counted(reached.length, 'card') : nameOf(first)}?`}
        consequence={consequence}
        yes={name === 'cancel' ? `Cancel ${second ? 'cards' : 'card'}` : label}
        no="Not now"
        look={name === 'approve' ? 'primary' : 'danger'}
        onConfirm={() => onAct(name)}
      >
        {button}
      </Confirm>
    );
  });
}
