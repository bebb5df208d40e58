'use client';

import type { CardView } from '@steward/protocol';
import type { ReactNode } from 'react';

export function PermissionPrompt(_props: { card: CardView; shortcuts?: boolean }): ReactNode {
  return null;
}
