import {
  type FromViewer,
  TERMINAL_LIMITS,
  TERMINAL_PATH,
  type TerminalEnd,
  type TerminalScreen,
  type TerminalStatus,
  terminalEnd,
  toViewer,
} from '@steward/protocol';
import { useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from 'react';
import { toast } from 'sonner';

const REDIAL_MS = { first: 500, longest: 5000 };
const CUT_OFF = terminalEnd('lost', 'Steward is out of reach.');
const NOTICES = {
  idle: `You typed nothing for ${TERMINAL_LIMITS.idleMinutes} minutes, so the terminal is read-only again.`,
  not_typed: 'The pane did not take those keys.',
};

type Stream = {
  /** The last word from the runner: null until there is one. */
  state: TerminalStatus | TerminalEnd | null;
  send(message: FromViewer): void;
  dialAgain(): void;
};

function onVisibility(changed: () => void): () => void {
  document.addEventListener('visibilitychange', changed);
  return () => document.removeEventListener('visibilitychange', changed);
}

/** Keeps a terminal's socket open. It dials again by itself unless it was refused, and comes back read-only. */
export function useStream(sessionId: string, draw: (screen: TerminalScreen) => Promise<void>): Stream {
  const [state, setState] = useState<Stream['state']>(null);
  const [attempt, setAttempt] = useState(0);
  const socket = useRef<WebSocket>(null);
  const waitMs = useRef(REDIAL_MS.first);
  const onScreen = useEffectEvent(draw);
  // A forgotten tab would have its pane filmed all night. Someone who has control may only be fetching a text to paste.
  const isHidden = useSyncExternalStore(
    onVisibility,
    () => document.hidden,
    () => false,
  );
  const rests = isHidden && !(state?.say === 'status' && state.isYours);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt is a new socket.
  useEffect(() => {
    if (rests) return;
    const address = `${location.origin.replace(/^http/, 'ws')}${TERMINAL_PATH}?session=${sessionId}`;
    const own = new WebSocket(address);
    socket.current = own;
    let end = CUT_OFF;
    let redial: ReturnType<typeof setTimeout> | undefined;
    own.onmessage = async ({ data }) => {
      const message = toViewer.parse(JSON.parse(data));
      if (message.say === 'status') setState(message);
      if (message.say === 'notice') toast(NOTICES[message.about], { id: message.about });
      if (message.say === 'ended') end = message;
      if (message.say !== 'screen') return;
      waitMs.current = REDIAL_MS.first;
      await onScreen(message);
      sendOn(own, { say: 'seen' });
    };
    own.onclose = () => {
      setState(end);
      if (end.cause === 'refused') return;
      redial = setTimeout(() => setAttempt((count) => count + 1), waitMs.current);
      waitMs.current = Math.min(waitMs.current * 2, REDIAL_MS.longest);
    };
    return () => {
      clearTimeout(redial);
      Object.assign(own, { onmessage: null, onclose: null }).close();
    };
  }, [sessionId, attempt, rests]);

  return { state, send: (message) => sendOn(socket.current, message), dialAgain: () => setAttempt(attempt + 1) };
}

function sendOn(socket: WebSocket | null, message: FromViewer): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}
