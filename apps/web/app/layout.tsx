import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import { type ReactNode, Suspense } from 'react';
import { DemoFrame } from '../features/demo/demo-frame.tsx';
import { Installable } from '../features/push/installable.tsx';
import { Providers } from '../features/shell/providers.tsx';
import './styles.css';

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body>
        <Installable />
        <Providers>
          <DemoFrame>
            {/* Pages read the query string, which is unknown when they are built. */}
            <Suspense>{children}</Suspense>
          </DemoFrame>
        </Providers>
      </body>
    </html>
  );
}
