import { drawSvg, INKS, type Drawing, type Palette } from './svg-drawing';

const KEEP_FILE_MS = 60_000;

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

/** As a download, which both the desktop window and a browser tab turn into their own Save dialog. */
export function saveSvg(projectName: string, drawing: Drawing): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(
    new Blob([drawSvg(projectName, drawing, currentPalette())], { type: 'image/svg+xml' }),
  );
  link.download = `${projectName}-${drawing.scene.variant.id}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}
