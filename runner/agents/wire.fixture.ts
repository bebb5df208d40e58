import { decodeJson, fromRunner } from '@steward/protocol';

/** What the runner's events of one type have carried, in order. */
export const reported = (host, type) =>
  host.control.wire
    .flatMap((json) => decodeJson(fromRunner, json).entries ?? [])
    .flatMap(({ event }) => (event.type === type ? [event[type]] : []));
