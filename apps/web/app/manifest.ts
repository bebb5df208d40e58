import type { MetadataRoute } from 'next';
import { SURFACE } from '../features/push/colours.ts';

export default function manifest(): MetadataRoute.Manifest {
  return {
    id: '/',
    name: 'Steward',
    short_name: 'Steward',
    description: 'Watches your coding agents, and tells you once when one needs you.',
    start_url: '/',
    display: 'standalone',
    theme_color: SURFACE.light,
    background_color: SURFACE.light,
    icons: [
      { src: '/icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: '/icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: '/icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
    shortcuts: [{ name: 'Needs you', url: '/needs-you' }],
  };
}
