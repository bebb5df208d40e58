/** Which keys go to the pane, and which stay with the page. */
import { type FromViewer, TERMINAL_LIMITS } from '@steward/protocol';
import type { Terminal } from '@xterm/xterm';
import { toast } from 'sonner';

export const WAY_OUT = 'Ctrl+] or F6';

type Keyboard = { send(message: FromViewer): void; leave(): void };

const isWayOut = ({ key, ctrlKey }: KeyboardEvent): boolean => key === 'F6' || (ctrlKey && key === ']');

function isForClipboard({ key, ctrlKey }: KeyboardEvent, xterm: Terminal): boolean {
  return ctrlKey && (key.toLowerCase() === 'v' || (key.toLowerCase() === 'c' && xterm.hasSelection()));
}

/** `frame` holds the terminal. It listens until `signal` aborts. */
export function listenToKeys(
  xterm: Terminal,
  frame: HTMLElement,
  { send, leave }: Keyboard,
  signal: AbortSignal,
): void {
  const isReadOnly = (): boolean => xterm.options.disableStdin === true;
  function paste(text: string): void {
    if (text.length <= TERMINAL_LIMITS.pasteChars) send({ say: 'paste', text });
    else toast(`That is more than ${TERMINAL_LIMITS.pasteChars.toLocaleString('en')} characters. Paste less at once.`);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.target instanceof Node && frame.contains(event.target))) return;
    // A dialog hears Esc before the terminal does, and leaves alone one whose default is prevented.
    if (event.key === 'Escape' || isWayOut(event)) event.preventDefault();
    if (isWayOut(event) || (event.key === 'Escape' && isReadOnly())) leave();
  }
  function onPaste(event: ClipboardEvent): void {
    event.stopPropagation();
    event.preventDefault();
    if (!isReadOnly()) paste(event.clipboardData?.getData('text/plain').replaceAll('\r\n', '\n') ?? '');
  }
  window.addEventListener('keydown', onKeyDown, { capture: true, signal });
  frame.addEventListener('paste', onPaste, { capture: true, signal });
  frame.addEventListener('click', () => isReadOnly() || xterm.focus(), { signal });
  xterm.attachCustomKeyEventHandler((event) => !isReadOnly() && !isWayOut(event) && !isForClipboard(event, xterm));
  xterm.onData((text) => (text.length > TERMINAL_LIMITS.keysChars ? paste(text) : send({ say: 'keys', text })));
}
