'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Toaster } from 'sonner';
import { createCache } from '../../api/cache.ts';

const TOAST =
  'pointer-events-auto flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-3 font-sans text-ink text-sm shadow-float';

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [cache] = useState(createCache);
  return (
    <QueryClientProvider client={cache}>
      {children}
      <Toaster
        position="bottom-left"
        containerAriaLabel="Messages"
        toastOptions={{ unstyled: true, duration: 5000, classNames: { toast: TOAST, error: '[&_svg]:text-need' } }}
      />
    </QueryClientProvider>
  );
}
