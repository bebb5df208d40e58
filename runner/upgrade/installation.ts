/** How this runner came to its host, and what keeps it running. */
export type Installation = {
  /** From the control plane's archive; from a checkout or an npm package; or as a part of `steward up`. */
  kind: 'archive' | 'package' | 'up';
  service: 'systemd' | 'launchd' | null;
  /** The SHA-256 of its archive. */
  archive: string | null;
  /** Why it went back to this version, if it has just done so. */
  failedUpgrade: string | null;
};

export const BY_HAND: Installation = { kind: 'package', service: null, archive: null, failedUpgrade: null };
