import '@xterm/xterm/css/xterm.css';
import { clsx } from 'clsx';
import { Keyboard } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Display, isTooNarrow, THEME } from './display.ts';
import { listenToKeys, WAY_OUT } from './keyboard.ts';
import { SoftKeys } from './soft-keys.tsx';
import { useCoveredPx } from './use-covered.ts';
import { useStream } from './use-stream.ts';
import { describeTerminal } from './words.ts';

export function LivePane({ sessionId, isSlot }: { sessionId: string; isSlot: boolean }): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const display = useRef<Display>(null);
  const [columns, setColumns] = useState(80);
  const [widthPx, setWidthPx] = useState(0);
  const [wraps, setWraps] = useState(true);
  const { state, send, dialAgain } = useStream(sessionId, async (screen) => {
    setColumns(screen.columns);
    await display.current?.draw(screen);
  });
  const status = state?.say === 'status' ? state : null;
  const isYours = status?.isYours === true;
  const ending = state?.say === 'ended' ? state.cause : null;
  const isWithdrawn = ending === 'refused' || ending === 'not_shipped';
  const [chip, line] = describeTerminal(state, isSlot);
  const coveredPx = useCoveredPx();
  const sendKeys = useEffectEvent(send);

  useEffect(() => {
    if (!host.current || !frame.current) return;
    const own = new Display(host.current, frame.current);
    display.current = own;
    const listening = new AbortController();
    const leave = (): void => (bar.current?.querySelector<HTMLElement>(':scope > button') ?? bar.current)?.focus();
    listenToKeys(own.xterm, frame.current, { send: (message) => sendKeys(message), leave }, listening.signal);
    const sizes = new ResizeObserver(([entry]) => {
      setWidthPx(entry?.contentRect.width ?? 0);
      own.follow();
    });
    sizes.observe(frame.current);
    return () => {
      sizes.disconnect();
      listening.abort();
      own.xterm.dispose();
    };
  }, []);
  // Before "You have control" is painted, or the first keys typed after it are lost.
  useLayoutEffect(() => display.current?.takeKeys(isYours), [isYours]);
  useEffect(() => display.current?.fit(widthPx, wraps), [widthPx, wraps]);
  useEffect(() => {
    if (isWithdrawn) display.current?.clear();
  }, [isWithdrawn]);

  function pressSoftKey(text: string): void {
    const isApplication = display.current?.xterm.modes.applicationCursorKeysMode;
    send({ say: 'keys', text: isApplication ? text.replace('[', 'O') : text });
  }

  return (
    <div className="flex min-h-0 min-w-0 grow flex-col gap-2" style={{ paddingBottom: isYours ? coveredPx : 0 }}>
      <div ref={bar} tabIndex={-1} className="flex min-h-8 shrink-0 flex-wrap items-center gap-2 outline-none">
        <span role="status" className="mr-auto">
          <Chip {...chip} />
        </span>
        {isTooNarrow(widthPx, columns) && !isWithdrawn && (
          <Segments label="Long lines" off="Scroll" on="Wrap" value={wraps} onValue={setWraps} />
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
        {ending === 'refused' && <Button onClick={dialAgain}>Try again</Button>}
      </div>
      <section
        ref={frame}
        aria-label="Live pane"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        tabIndex={0}
        style={{ background: THEME.background }}
        className={clsx(
          'relative isolate min-h-32 grow overflow-auto rounded-lg border p-2 [color-scheme:dark] [scrollbar-gutter:stable]',
          isWithdrawn && 'hidden',
          isYours && 'border-accent focus-within:ring-2 focus-within:ring-accent',
        )}
      >
        {/* xterm.js holds faint text to half of the contrast that it is asked for, and iOS zooms in on a small field. */}
        <div
          ref={host}
          className="w-max font-mono [&_textarea]:text-[16px] [&_.xterm-dim]:text-[#9a9da6]! [&_.xterm-viewport]:hidden"
        />
      </section>
      {isYours && <SoftKeys onKey={pressSoftKey} />}
      <p aria-live="polite" className="min-h-4 shrink-0 text-faint text-xs">
        {line}
        {isYours && <span className="pointer-coarse:hidden"> {WAY_OUT} leaves the terminal.</span>}
        {isYours && <span className="hidden pointer-coarse:inline"> Tap it for the keyboard.</span>}
      </p>
    </div>
  );
}
