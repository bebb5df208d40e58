/** Work hosts: pairing one, its state, and its checkouts. Only the owner changes any of it, since it reaches into a host. */
import { HOST_KINDS, RUNNER_STATES } from '@steward/core';
import { z } from 'zod';
import { id, isoTime, line, text } from '../fields.ts';
import { vitals } from '../host.ts';
import { inProject, name, projectRef, route, runnerChoice } from './route.ts';
import { projectView } from './views/index.ts';

export const PAIRING_MINUTES = 10;
export const INSTALL_SCRIPT_PATH = '/runner/install.sh';

const runnerView = z.object({
  id,
  name: z.string(),
  /** The one of the facts below that matters most. */
  state: z.enum(RUNNER_STATES),
  connected: z.boolean(),
  draining: z.boolean(),
  laptop: z.boolean(),
  /** It runs another Steward than the control plane serves. */
  outdated: z.boolean(),
  /** It is the one inside `steward up`. */
  local: z.boolean(),
  pairedAt: isoTime,
  /** Null until it has connected once. */
  heardAt: isoTime.nullable(),
  /** When it was last heard, once that is long enough ago for an alarm. */
  silentSince: isoTime.nullable(),
  revokedAt: isoTime.nullable(),
  /** Those that stand in the reader's projects. One outlasts its cause, until the host is clear of it. */
  alarms: z.array(z.enum(HOST_KINDS)),
  /** The last that it sent. */
  vitals: vitals.omit({ projectIds: true, commands: true }).extend({ at: isoTime }).nullable(),
  /** In the reader's projects, as are `cards`, the unfinished ones. */
  checkouts: z.array(z.object({ project: projectRef, path: z.string() })),
  cards: z.number(),
});
export type RunnerView = z.output<typeof runnerView>;

/** `outcome` says in sentences what has become of the runner, its cards and its commands. */
const changedRunner = runnerView.extend({ outcome: z.array(z.string()) });
export type ChangedRunner = z.output<typeof changedRunner>;

const REACHES = ['open', 'loopback_bind', 'loopback_address', 'no_public_url', 'plain_http'] as const;

const reachView = z.object({
  /** What the host will dial. */
  address: z.string(),
  kind: z.enum(REACHES),
  /** False when only this machine can. True is no promise about firewalls. */
  reachable: z.boolean(),
  /** Null when it is `open`. */
  problem: z.string().nullable(),
  /** Ways to put it right, best first. */
  remedies: z.array(z.object({ text: z.string(), command: z.string().nullable() })),
});
export type ReachView = z.output<typeof reachView>;

const pairingView = z.object({ id, code: z.string(), line: z.string(), expiresAt: isoTime, reach: reachView });
export type PairingView = z.output<typeof pairingView>;

/** `runner` is the one that used the code. */
const pairingState = z.object({ state: z.enum(['waiting', 'used', 'expired']), runner: runnerView.nullable() });
export type PairingState = z.output<typeof pairingState>;

const pairingInput = z.object({
  code: text(64),
  /** The host's name. One that is taken gets a number. */
  name: line(255),
  laptop: z.boolean().optional(),
  /** The journal that the host has already, by which it is known again. */
  journalId: id.optional(),
});
export type PairingInput = z.output<typeof pairingInput>;

/** `again` when the host goes on as a runner that was there before. */
const paired = z.object({ runnerId: id, name: z.string(), token: z.string(), again: z.boolean() });
export type Paired = z.output<typeof paired>;

const onRunner = z.object({ runner: runnerChoice });
const change = (verb: string, summary: string) =>
  route('POST', `/runners/{runner}/${verb}`, summary).input(onRunner).output(changedRunner);

export const runnerRoutes = {
  runners: {
    list: route('GET', '/runners', 'List your projects’ runners, or for the owner all').output(z.array(runnerView)),
    pair: route('POST', '/runners/pair', 'Trade a pairing code for a runner’s token (needs no sign-in)')
      .input(pairingInput)
      .output(paired),
    set: route('PATCH', '/runners/{runner}', 'Rename a runner, or say whether it is a laptop')
      .input(z.strictObject({ ...onRunner.shape, name: name.optional(), laptop: z.boolean().optional() }))
      .output(runnerView),
    drain: change('drain', 'Give a runner no new cards or rounds, and let what runs go on'),
    undrain: change('undrain', 'Let a drained runner take work again'),
    upgrade: change('upgrade', 'Have a runner install this control plane’s version'),
    revoke: change('revoke', 'End a runner’s token, and drop its connection'),
    remove: route('DELETE', '/runners/{runner}', 'Remove a revoked runner, and cancel its unfinished cards')
      .input(onRunner)
      .output(changedRunner),
    removeCheckout: route('DELETE', '/projects/{project}/checkouts/{runner}', 'Take a runner’s checkout off a project')
      .input(inProject.extend(onRunner.shape))
      .output(projectView),
  },
  pairings: {
    create: route('POST', '/pairings', 'Make a single-use code for a new runner, or for the one named, shown once')
      .input(z.strictObject(onRunner.partial().shape))
      .output(pairingView),
    get: route('GET', '/pairings/{id}', 'See whether a pairing code has been used')
      .input(z.object({ id }))
      .output(pairingState),
  },
};
