import '@xterm/xterm/css/xterm.css';
import { clsx } from 'clsx';
import { Keyboard } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Display, fittingPx, readablePx, THEME } from './display.ts';
import { listenToKeys, WAY_OUT } from './keyboard.ts';
import { SoftKeys } from './soft-keys.tsx';
import { useStream } from './use-stream.ts';
import { describeTerminal } from './words.ts';

/** Below this the whole width is a picture and no longer text, so it scrolls unless the reader asks. */
const LEGIBLE_PX = 8;

export function LivePane({ sessionId, isSlot }: { sessionId: string; isSlot: boolean }): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const display = useRef<Display>(null);
  const [columns, setColumns] = useState(80);
  const [widthPx, setWidthPx] = useState(0);
  const [chosenFit, setFit] = useState<boolean | null>(null);
  const { state, send, dialAgain } = useStream(sessionId, async (screen) => {
    setColumns(screen.columns);
    await display.current?.draw(screen);
  });
  const status = state?.say === 'status' ? state : null;
  const isYours = status?.isYours === true;
  const fits = chosenFit ?? fittingPx(widthPx, columns) >= LEGIBLE_PX;
  const fontPx = (fits ? fittingPx : readablePx)(widthPx, columns);
  const [chip, line] = describeTerminal(state, isSlot);
  const sendKeys = useEffectEvent(send);

  useEffect(() => {
    if (!host.current || !frame.current) return;
    const own = new Display(host.current, frame.current);
    display.current = own;
    const listening = new AbortController();
    const leave = (): void => (bar.current?.querySelector<HTMLElement>(':scope > button') ?? bar.current)?.focus();
    listenToKeys(own.xterm, frame.current, { send: (message) => sendKeys(message), leave }, listening.signal);
    const sizes = new ResizeObserver(([entry]) => setWidthPx(entry?.contentRect.width ?? 0));
    sizes.observe(frame.current);
    return () => {
      sizes.disconnect();
      listening.abort();
      own.xterm.dispose();
    };
  }, []);
  useEffect(() => display.current?.takeKeys(isYours), [isYours]);
  useEffect(() => {
    if (display.current && fontPx > 0) display.current.xterm.options.fontSize = fontPx;
  }, [fontPx]);

  function pressSoftKey(text: string): void {
    const isApplication = display.current?.xterm.modes.applicationCursorKeysMode;
    send({ say: 'keys', text: isApplication ? text.replace('[', 'O') : text });
  }

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div ref={bar} tabIndex={-1} className="flex min-h-8 flex-wrap items-center gap-2 outline-none">
        <span role="status" className="mr-auto">
          <Chip {...chip} />
        </span>
        {fittingPx(widthPx, columns) < readablePx(widthPx, columns) && (
          <Segments label="Size" off="Scroll" on="Fit" value={fits} onValue={setFit} />
        )}
        {status?.mayControl && (
          <Button
            look={isYours ? 'primary' : 'plain'}
            icon={isYours ? undefined : Keyboard}
            busy={!isYours && (status.holder !== null || status.pane === 'waiting')}
            onClick={() => send({ say: isYours ? 'release' : 'take' })}
          >
            {isYours ? 'Release' : 'Take control'}
          </Button>
        )}
        {state?.say === 'ended' && state.cause === 'refused' && <Button onClick={dialAgain}>Try again</Button>}
      </div>
      <section
        ref={frame}
        aria-label="Live pane"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        tabIndex={0}
        style={{ background: THEME.background }}
        className={clsx(
          'relative isolate max-h-[56dvh] overflow-auto rounded-lg border p-2 [scrollbar-gutter:stable]',
          isYours && 'border-accent focus-within:ring-2 focus-within:ring-accent',
        )}
      >
        {/* xterm.js holds faint text to only half of the contrast that it is asked for. */}
        <div ref={host} className="w-max font-mono [&_.xterm-dim]:text-[#9a9da6]! [&_.xterm-viewport]:hidden" />
      </section>
      {isYours && <SoftKeys onKey={pressSoftKey} />}
      <p aria-live="polite" className="min-h-4 text-faint text-xs">
        {line}
        {isYours && <span className="pointer-coarse:hidden"> {WAY_OUT} leaves the terminal.</span>}
      </p>
    </div>
  );
}
