import type { Command } from '../state/commands';
import { useQuery } from '../state/use-query';
import { showScreen, useView } from '../state/view';
import { t } from '../ui/i18n';
import { reveal } from './canvas-state';
import { nodeLabel } from './node-words';
import { useShownStep } from './shown-step';

/** The palette finds any node, from any screen. */
export function useFeatureCommands(): Command[] {
  const isPaletteOpen = useView((view) => view.dialog?.kind === 'palette');
  const { shown } = useShownStep();
  const nodes = useQuery('getVariant', isPaletteOpen ? [shown.id] : null).data?.nodes ?? [];
  return nodes.map((node) => ({
    id: `canvas.show.${node.id}`,
    group: t('Canvas'),
    title: [nodeLabel(node), node.plugin].filter(Boolean).join(' · '),
    only: 'search',
    run: () => {
      showScreen('canvas');
      reveal(node.id);
    },
  }));
}
