import { fileURLToPath } from 'node:url';

process.env.NEXT_TELEMETRY_DISABLED = '1';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** @type {import('next').NextConfig} */
export default {
  turbopack: { root },
  outputFileTracingRoot: root,
  poweredByHeader: false,
  // Otherwise `next dev` writes an AGENTS.md into the source.
  agentRules: false,
  experimental: { agentUpgrade: false },
  images: { unoptimized: true },
  redirects: () => [{ source: '/p/:project/settings', destination: '/p/:project/settings/steward', permanent: false }],
  // The repository's own `tsc` covers this folder, so the build need not make every first start wait for it.
  typescript: { ignoreBuildErrors: true },
};
