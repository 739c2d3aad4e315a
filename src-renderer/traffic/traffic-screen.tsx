import type { ReactNode } from 'react';

export function TrafficScreen(): ReactNode {
  return null;
}
