import { create } from 'zustand';
import type { LibraryAction } from '../../src-main/api/contract';

export type LibraryTab = 'findings' | 'skills' | 'tools';

interface LibraryScreenState {
  tab: LibraryTab;
  filter: string;
  action: LibraryAction | null;
}

export const useLibraryView = create<LibraryScreenState>(() => ({ tab: 'findings', filter: '', action: null }));

export function showTab(tab: LibraryTab, filter = ''): void {
  useLibraryView.setState({ tab, filter });
}

export function openAction(action: LibraryAction | null): void {
  useLibraryView.setState({ action });
}

export function matching<Row>(rows: Row[], filter: string, textOf: (row: Row) => string): Row[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) => words.every((word) => textOf(row).toLowerCase().includes(word)));
}
