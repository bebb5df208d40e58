import { EventEmitter, on } from 'node:events';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { SILENCE_MS, shareStream } from './live.ts';

function startServer() {
  const events = new EventEmitter();
  const server = {
    up: true,
    streams: () => events.listenerCount('topic'),
    say: (topic) => events.emit('topic', topic),
    stop() {
      server.up = false;
      events.emit('stop');
    },
    openTab() {
      const heard = [];
      const tab = shareStream(open, (news) => heard.push(news));
      onTestFinished(() => tab.close());
      return { ...tab, heard };
    },
  };
  async function* stream(topics) {
    yield { topic: 'hello' };
    for await (const [topic] of topics) yield { topic };
  }
  async function open(signal) {
    if (!server.up) throw new Error('refused');
    return stream(on(events, 'topic', { signal, close: ['stop'] }));
  }
  return server;
}

afterEach(() => vi.useRealTimers());

test('ten tabs hold one stream, and each hears the news', async () => {
  const server = startServer();
  const tabs = Array.from({ length: 10 }, server.openTab);
  await expect.poll(server.streams).toBe(1);
  server.say('tasks');
  await expect.poll(() => tabs.filter(({ heard }) => heard.includes('tasks'))).toHaveLength(10);
});

test('the stream passes to another tab when its holder leaves', async () => {
  const server = startServer();
  const [first, second] = [server.openTab(), server.openTab()];
  await expect.poll(server.streams).toBe(1);
  first.release();
  second.release();
  await expect.poll(server.streams).toBe(1);
});

test('every tab learns that the server is gone, and that it is back', async () => {
  const server = startServer();
  const tabs = [server.openTab(), server.openTab()];
  const latest = () => tabs.map(({ heard }) => heard.at(-1));
  await expect.poll(server.streams).toBe(1);
  server.stop();
  await expect.poll(latest).toEqual(['lost', 'lost']);
  server.up = true;
  await expect.poll(latest).toEqual(['hello', 'hello']);
});

test('a stream that falls silent is replaced', async () => {
  vi.useFakeTimers();
  const tab = startServer().openTab();
  await vi.advanceTimersByTimeAsync(SILENCE_MS + 1);
  expect(tab.heard).toEqual(['hello', 'lost', 'hello']);
});
