import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { AlertDialog, Dialog } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Button, IconButton } from './button.tsx';

const SCRIM = 'fixed inset-0 z-40 animate-appear bg-scrim';
const PANEL = 'fixed z-40 flex flex-col overflow-y-auto bg-surface shadow-float outline-none';
const PLACES = {
  centre:
    'inset-0 animate-appear sm:inset-x-4 sm:top-[8dvh] sm:bottom-auto sm:mx-auto sm:max-h-[84dvh] sm:max-w-2xl sm:rounded-xl sm:border',
  right: 'inset-0 animate-slide-in sm:inset-y-2 sm:right-2 sm:left-auto sm:w-[min(42rem,92vw)] sm:rounded-xl sm:border',
  wide: 'inset-0 animate-slide-in sm:inset-y-2 sm:right-2 sm:left-auto sm:w-[min(110rem,100vw-1rem)] sm:rounded-xl sm:border',
  left: 'inset-y-0 left-0 w-64 animate-appear border-r',
};

/** A live update may have drawn the opener anew, so its id is asked first. */
function refocus(opener: Element | null): void {
  if (opener instanceof HTMLElement) (document.getElementById(opener.id) ?? opener).focus({ preventScroll: true });
}

type ModalProps = { place: keyof typeof PLACES; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. It is named by the `ModalTitle` inside it. */
export function Modal({ place, onClose, children }: ModalProps): ReactNode {
  // Radix returns the focus only to a trigger of its own, and these open from the address.
  const [opener] = useState(() => document.activeElement);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className={SCRIM} />
        <Dialog.Content
          aria-describedby={undefined}
          className={clsx(PANEL, PLACES[place])}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            if (!(event.currentTarget instanceof HTMLElement)) return;
            // A dialog underneath takes back the focus that `autoFocus` gave, until this one is ready.
            (event.currentTarget.querySelector<HTMLElement>('[data-autofocus]') ?? event.currentTarget).focus();
          }}
          onCloseAutoFocus={() => refocus(opener)}
          onEscapeKeyDown={(event) => {
            if (event.target instanceof Element && event.target.closest('[data-keeps-escape]')) event.preventDefault();
          }}
          onInteractOutside={(event) => {
            if (event.target instanceof Element && event.target.closest('[data-sonner-toaster]'))
              event.preventDefault();
          }}
        >
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export const ModalTitle = Dialog.Title;

export function ModalBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky top-0 z-10 flex h-12 shrink-0 items-center gap-2 border-b bg-surface pr-2.5 pl-4 sm:pl-6">
      <div className="flex min-w-0 flex-1 items-center gap-2">{children}</div>
      <Dialog.Close asChild>
        <IconButton icon={X} label="Close" />
      </Dialog.Close>
    </div>
  );
}

type ConfirmProps = {
  question: string;
  consequence: string;
  yes: string;
  no?: string;
  look?: 'danger' | 'primary';
  onConfirm: () => void;
  /** The button that asks. */
  children: ReactElement;
};

export function Confirm(props: ConfirmProps): ReactNode {
  const { question, consequence, yes, no = 'Keep it', look = 'danger', onConfirm, children } = props;
  return (
    <AlertDialog.Root>
      <AlertDialog.Trigger asChild>{children}</AlertDialog.Trigger>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className={SCRIM} />
        <AlertDialog.Content
          className={clsx(PANEL, 'inset-x-4 top-[28dvh] mx-auto max-w-sm animate-appear rounded-xl border p-5')}
        >
          <AlertDialog.Title className="wrap-anywhere font-semibold text-base">{question}</AlertDialog.Title>
          <AlertDialog.Description className="mt-1 text-soft">{consequence}</AlertDialog.Description>
          <div className="mt-5 flex justify-end gap-2">
            <AlertDialog.Cancel asChild>
              <Button>{no}</Button>
            </AlertDialog.Cancel>
            <AlertDialog.Action asChild>
              <Button look={look} onClick={onConfirm}>
                {yes}
              </Button>
            </AlertDialog.Action>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
