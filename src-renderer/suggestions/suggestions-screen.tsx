import type { ReactNode } from 'react';

export function SuggestionsScreen(): ReactNode {
  return null;
}
