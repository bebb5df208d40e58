/** How a work host gets the runner, and a newer one. These paths never change, since the oldest runner must find them. */
import { z } from 'zod';

export const ARCHIVE_NAME = 'steward-runner.tar.gz';
export const ARCHIVE_PATH = `/runner/${ARCHIVE_NAME}`;
/** In the format of `sha256sum`. */
export const CHECKSUM_PATH = `${ARCHIVE_PATH}.sha256`;
/** Takes a runner's token as a bearer, and leaves its link alone. */
export const STANDING_PATH = '/runner/standing';

/** A token can be `unknown` for a while, as when the database is yet to be restored. `revoked` is for good. */
export const standing = z.enum(['paired', 'revoked', 'unknown']);
export type Standing = z.output<typeof standing>;
