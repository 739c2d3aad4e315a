import type { Screen } from '../state/view';
import { t } from '../ui/i18n';

/** In the order of the tabs. `G` and then the letter goes there. */
export const SCREEN_TABS: { value: Screen; label: string; letter: string }[] = [
  { value: 'canvas', label: t('Canvas'), letter: 'c' },
  { value: 'suggestions', label: t('Suggestions'), letter: 's' },
  { value: 'evals', label: t('Evals'), letter: 'e' },
  { value: 'traces', label: t('Traces'), letter: 't' },
  { value: 'tasks', label: t('Tasks'), letter: 'k' },
  { value: 'traffic', label: t('Traffic'), letter: 'f' },
  { value: 'library', label: t('Library'), letter: 'l' },
  { value: 'playground', label: t('Playground'), letter: 'p' },
  { value: 'export', label: t('Export'), letter: 'x' },
];
