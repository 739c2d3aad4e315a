import { api } from '../state/api';
import { useView } from '../state/view';
import { t } from '../ui/i18n';
import { drawSvg, INKS, type Drawing, type Palette } from './svg-drawing';

/** The tokens hold both themes, so an element has to resolve them. */
function currentPalette(): Palette {
  const probe = document.body.appendChild(document.createElement('i'));
  const inks = INKS.map((ink) => {
    probe.style.color = `var(--${ink})`;
    return [ink, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(inks) as Palette;
}

export async function saveSvg(projectName: string, drawing: Drawing): Promise<void> {
  const isSaved = await api.saveText(
    `${projectName}-${drawing.scene.variant.id}.svg`,
    drawSvg(projectName, drawing, currentPalette()),
  );
  if (isSaved) useView.setState({ notice: t('The graph is saved as SVG.') });
}
