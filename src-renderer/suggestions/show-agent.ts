import { selectNodes, selectStep, showScreen } from '../state/view';

export function showAgent(id: string): void {
  selectStep(null);
  selectNodes([`agent:${id}`]);
  showScreen('canvas');
}
