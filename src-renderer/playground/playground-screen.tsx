import type { ReactNode } from 'react';

export function PlaygroundScreen(): ReactNode {
  return null;
}
