import type { ReactNode } from 'react';
import { PlainText } from './text.tsx';

export function Markdown(props: { text: string; fold?: boolean }): ReactNode {
  return <PlainText {...props} />;
}
