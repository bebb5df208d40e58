/** The link's streams. Each pane that anybody watches is filmed once, for as long as its project ships session content. */
import { setTimeout as sleep } from 'node:timers/promises';
import { excerpt, LIMITS } from '@steward/core';
import {
  NOT_SHIPPED,
  SESSION_OVER,
  type StreamOpening,
  TERMINAL_LIMITS,
  type TerminalEnd,
  type ToStream,
  type ToViewer,
  terminalEnd,
} from '@steward/protocol';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { type Frame, film } from './film.ts';
import { type Subject, subjectOf } from './subject.ts';
import { Viewer } from './viewer.ts';

const REVIEW_MS = 500;
const LOOK_FOR_PANE_MS = 500;
const TOO_MANY = terminalEnd(
  'refused',
  `${TERMINAL_LIMITS.viewersPerRunner} terminals are open on this runner already. Close one, then try again.`,
);

export class Terminals {
  private readonly viewers = new Map<string, Viewer>();
  /** The newest frame of each subject that is being filmed, by its key. */
  private readonly frames = new Map<string, Frame | null>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: Parts,
    private readonly send: (streamId: string, message: ToViewer) => void,
  ) {}

  /** Never rejects: a stream's fault ends that stream, and not the link. */
  async receive(streamId: string, message: ToStream): Promise<void> {
    try {
      if (message.say === 'open') this.open(streamId, message);
      else if (message.say === 'close') this.close(streamId);
      else await this.stillOpen(streamId)?.hear(message);
      if (message.say !== 'seen') this.review();
    } catch (error) {
      this.fail([streamId], error);
    }
  }

  /** The link is gone, and every stream with it. */
  closeAll(): void {
    for (const streamId of this.viewers.keys()) this.close(streamId);
  }

  private open(streamId: string, opening: StreamOpening): void {
    this.close(streamId);
    if (this.viewers.size >= TERMINAL_LIMITS.viewersPerRunner) {
      this.send(streamId, TOO_MANY);
      return;
    }
    const subject = subjectOf(this.parts, opening);
    const viewer = new Viewer(opening.projectId, subject, (message) => {
      if (this.stillOpen(streamId)) this.send(streamId, message);
    });
    this.viewers.set(streamId, viewer);
    this.timer ??= setInterval(() => this.review(), REVIEW_MS);
    if (!this.stillOpen(streamId)) return;
    viewer.show(this.frames.get(subject.key) ?? null);
    if (!this.frames.has(subject.key)) void this.keepFilming(subject);
  }

  /** Asked before anything is sent or typed. */
  private stillOpen(streamId: string): Viewer | null {
    const viewer = this.viewers.get(streamId);
    if (!viewer) return null;
    const ships = this.parts.settings.of(viewer.projectId).shipContent;
    if (ships && viewer.subject.isLive()) return viewer;
    this.close(streamId, ships ? SESSION_OVER : NOT_SHIPPED);
    return null;
  }

  private review(): void {
    for (const streamId of this.viewers.keys()) this.stillOpen(streamId)?.releaseIfIdle(Date.now());
    for (const viewer of this.viewers.values()) viewer.sendStatus();
  }

  private close(streamId: string, end?: TerminalEnd): void {
    const viewer = this.viewers.get(streamId);
    if (!viewer) return;
    this.viewers.delete(streamId);
    viewer.release();
    if (end) this.send(streamId, end);
    if (this.viewers.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private fail(streamIds: string[], error: unknown): void {
    const cause = excerpt(messageOf(error), LIMITS.noteChars);
    this.parts.log.warn({ cause }, 'a terminal failed');
    for (const streamId of streamIds) this.close(streamId, terminalEnd('refused', cause));
  }

  private async keepFilming({ key, locate }: Subject): Promise<void> {
    const audience = (): [string, Viewer][] => [...this.viewers].filter(([, { subject }]) => subject.key === key);
    const show = (frame: Frame | null): void => {
      this.frames.set(key, frame);
      for (const [, viewer] of audience()) viewer.show(frame);
    };
    this.frames.set(key, null);
    try {
      while (audience().length > 0) {
        const place = await locate();
        if (place && (await film(place.tmux, place.pane, show))) continue;
        show(null);
        await sleep(LOOK_FOR_PANE_MS);
      }
    } catch (error) {
      const streamIds = audience().map(([streamId]) => streamId);
      this.fail(streamIds, error);
    } finally {
      this.frames.delete(key);
    }
  }
}
