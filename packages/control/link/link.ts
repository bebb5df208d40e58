/**
 * Our end of one runner's socket. Its messages, and our reconciling, take turns.
 *
 * Each hello takes the runner's next connection number from the database. A link whose number is no longer the latest
 * can apply no report, and closes when it next reconciles. So two servers never both work for a runner, whatever Redis does.
 */
import { seconds } from '@steward/core';
import { encodeJson, type FromRunner, fromRunner, LINK_VERSION, type ToRunner, toRunner } from '@steward/protocol';
import { hashSecret } from '../access/secrets.ts';
import { reviewHosts } from '../alarms/review.ts';
import { reconcile, type Sent } from '../commands/reconcile.ts';
import type { Control } from '../control.ts';
import { sendUtterances } from '../conversations/utterances.ts';
import { noteContact } from '../digest/watch.ts';
import { describeFault } from '../faults.ts';
import { applyVitals } from '../runners/vitals.ts';
import { termsSender } from '../spend/terms.ts';
import { openStreams, type Streams } from '../terminal/streams.ts';
import type { Journal } from './batches.ts';
import { appliedFrom, ingestSnapshot } from './ingest.ts';
import { CONNECTED_AGAIN, REVOKED } from './links.ts';
import { openRequests, type Requests } from './requests.ts';
import { announceConnections } from './runners.ts';

/** How late a command is when the job that should have woken it was lost. */
const RECONCILE_MS = seconds(10);
/** While nothing is spent, the terms are looked at only at every sixth of those. */
const TICKS_PER_TERMS = 6;

export type Socket = { send(json: string): void; close(reason: string): void };

export type Link = Pick<Requests, 'ask'> &
  Pick<Streams, 'openStream'> & {
    /** Resolves once nothing of this link is running, or its server has not said so in time. Never rejects. */
    close(reason: string): Promise<void>;
  };

type ServedLink = Link & {
  /** Resolves once the message is dealt with. Never rejects. */
  receive(json: string): Promise<void>;
  /** The runner has answered a ping. */
  hear(): void;
};

export async function runnerWithToken({ prisma }: Control, token: string): Promise<string | null> {
  return (await prisma.runner.findUnique({ where: { tokenHash: hashSecret(token), revokedAt: null } }))?.id ?? null;
}

function readMessage(json: string): FromRunner | null {
  try {
    return fromRunner.parse(JSON.parse(json));
  } catch {
    return null;
  }
}

export function openLink(control: Control, runnerId: string, socket: Socket): ServedLink {
  const { prisma, links, log } = control;
  const send = (message: ToRunner): void => socket.send(encodeJson(toRunner, message));
  const requests = openRequests(send);
  const streams = openStreams(send);
  const sent: Sent = { settings: null, seq: 0 };
  const said = new Set<string>();
  let journal: Journal | null = null;
  let heardAt = Date.now();
  let sendsVitals = false;
  let turn = Promise.resolve();
  let closing: Promise<void> | null = null;
  let stopReconciling = async (): Promise<void> => {};

  /** After a fault the runner connects again and repeats what was not acknowledged. */
  function inTurn(work: () => Promise<void>): Promise<void> {
    turn = turn
      .then(() => (closing ? undefined : work()))
      .catch(async (error: unknown) => {
        const reason = await whyOver().catch(() => null);
        if (reason) return void close(reason);
        log.error({ ...describeFault(error), runnerId }, 'The link to a runner failed');
        void close('The control plane failed. Connect again.');
      });
    return turn;
  }

  /** Null while this is still the runner's link. The word to close may come late from another server, or never. */
  async function whyOver(): Promise<string | null> {
    if (journal === null) return null;
    const select = { connections: true, revokedAt: true };
    const row = await prisma.runner.findUnique({ where: { id: runnerId }, select });
    if (row?.connections === journal.connection) return null;
    return row?.revokedAt ? REVOKED : CONNECTED_AGAIN;
  }

  const sendTerms = termsSender(control, send);
  async function catchUp(withTerms = true): Promise<void> {
    const reason = await whyOver();
    if (reason) return void close(reason);
    if (journal && withTerms) await sendTerms(journal);
    await noteContact(prisma, runnerId, true, heardAt);
    await reconcile(prisma, runnerId, sent, send);
    await sendUtterances(prisma, runnerId, said, send);
  }

  async function welcome(journalId: string): Promise<void> {
    await links.held.get(runnerId)?.link.close(CONNECTED_AGAIN);
    if (closing) return;
    const { connections: connection } = await prisma.runner.update({
      where: { id: runnerId, revokedAt: null },
      data: { connections: { increment: 1 } },
    });
    journal = { runnerId, journalId, connection };
    const applied = await appliedFrom(prisma, journal);
    if (closing || !links.hold(runnerId, { link, connection })) return;
    send({ type: 'welcome', runnerId, applied, takesVitals: true });
    const spending = control.changes.watch(({ topic }) => topic === 'spend');
    let ticks = 0;
    const tick = async (): Promise<void> =>
      catchUp((await spending.next(0)).length > 0 || ++ticks % TICKS_PER_TERMS === 0);
    const timer = setInterval(() => inTurn(tick), RECONCILE_MS);
    const worker = control.queues.work(runnerId, () => inTurn(catchUp));
    stopReconciling = () => {
      clearInterval(timer);
      spending.end();
      return worker.stop();
    };
    log.info({ runnerId }, 'A runner connected');
    await catchUp();
    await reviewHosts(control, Date.now(), runnerId);
    await announceConnections(control, [runnerId]);
  }

  function refuse(reason: string): void {
    log.warn({ runnerId, reason }, 'A runner was disconnected');
    void close(reason);
  }

  async function handle(message: FromRunner | null): Promise<void> {
    if (!message || (message.type === 'hello' && message.version !== LINK_VERSION)) {
      return refuse(`That is not version ${LINK_VERSION} of the link. Run the same Steward on both sides.`);
    }
    if (!journal) return message.type === 'hello' ? welcome(message.journalId) : refuse('Say hello first.');
    switch (message.type) {
      case 'hello':
        return refuse('Say hello only once.');
      case 'vitals':
        return applyVitals(prisma, runnerId, message.vitals);
      case 'reply':
        return requests.answer(message.requestId, message.reply);
      case 'entries': {
        const applied = await control.intake(journal, message.entries);
        if (message.entries.some(({ event }) => event.type === 'usage')) await control.spendPace.review();
        send({ type: 'ack', applied });
        // A card that has arrived may bring commands that its old runner never carried out.
        return message.entries.some(({ event }) => event.type === 'task' && event.task.change.kind === 'moved')
          ? catchUp()
          : undefined;
      }
      case 'snapshot':
        send({ type: 'ack', applied: await ingestSnapshot(prisma, journal, message.snapshot) });
        // The answers to what we sent may be among the entries that the snapshot stands for.
        sent.seq = 0;
        said.clear();
        // Until now the runner kept the settings of projects that we did not name.
        sent.settings = null;
        await control.spendPace.review();
        return catchUp();
    }
  }

  async function shutDown(reason: string): Promise<void> {
    const wasConnected = links.release(runnerId, link);
    socket.close(reason);
    requests.abandon();
    streams.abandon();
    await Promise.all([turn, stopReconciling()]);
    if (wasConnected && !links.has(runnerId)) await noteContact(prisma, runnerId, false, heardAt);
    if (wasConnected) await announceConnections(control, [runnerId]);
  }

  function close(reason: string): Promise<void> {
    closing ??= shutDown(reason).catch((error: unknown) =>
      log.warn(describeFault(error), 'A link did not close cleanly'),
    );
    return closing;
  }

  /** A proxy may answer pings for a runner that is frozen. So they count only for one that has no regular word of its own. */
  function hear(): void {
    if (!sendsVitals) heardAt = Date.now();
  }

  /** A stream stores nothing, so it waits for no turn. */
  async function receive(json: string): Promise<void> {
    heardAt = Date.now();
    const message = readMessage(json);
    sendsVitals ||= message?.type === 'vitals';
    if (message?.type === 'stream') streams.deliver(message.streamId, message.message);
    else await inTurn(() => handle(message));
  }

  const link: ServedLink = { ask: requests.ask, openStream: streams.openStream, receive, hear, close };
  return link;
}
