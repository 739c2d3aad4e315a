import { Crosshair, Eye, History, ListFilter, Palette, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ManifestButton } from '../reading/manifest-button';
import { askToRun } from '../state/plan-actions';
import { selectStep, showScreen, useView } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { Button } from '../ui/controls';
import { percent, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { arrange, filter, reframe, useArrangement, useCanvas } from './canvas-state';
import { countFilters, NO_FILTERS } from './filters';
import { MOST_LINKS, type Link } from './links';
import { COLOURS, hottest, type Heat } from './measures';
import type { Scene } from './scene';
import { useShownStep } from './shown-step';

function Note({
  icon: Icon,
  action,
  onClick,
  children,
}: {
  icon: LucideIcon;
  action: string;
  onClick: () => unknown;
  children: ReactNode;
}): ReactNode {
  return (
    <p className="row card secondary">
      <Icon />
      <span className="clip">{children}</span>
      <Button look="link" onClick={onClick}>
        {action}
      </Button>
    </p>
  );
}

function ColourNote({ heats }: { heats: Map<string, Heat> }): ReactNode {
  const colour = useArrangement((arrangement) => arrangement.colour);
  if (colour === 'none') return null;
  const top = hottest([...heats.values()]);
  const lack =
    colour === 'traffic'
      ? t('Import traffic to see it')
      : colour === 'passRate'
        ? t('Check a change to see it')
        : t('Run the evals to see it');
  const scale =
    colour === 'passRate' ? t('↓ red fell, ↑ green rose') : t('the longest bar is {{value}}', { value: top?.text });
  return (
    <Note icon={Palette} action={t('Turn off')} onClick={() => arrange({ colour: 'none' })}>
      <b>{COLOURS[colour]}</b> · {top ? scale : lack}
    </Note>
  );
}

/** Says what is unusual about the graph on show, each with the way out. */
export function CanvasNotes({
  scene: { variant, focus, nodes },
  heats,
}: {
  scene: Scene;
  heats: Map<string, Heat>;
}): ReactNode {
  const { shown, isNewest } = useShownStep();
  const isBefore = useView((view) => view.side === 'before');
  const isFiltered = useCanvas(({ filters }) => countFilters(filters) > 0);
  const isRunning = useWorkspace(({ progress }) => progress !== null);
  return (
    <div className="canvas-notes">
      {!shown.change && !variant.nodes.some(({ kind }) => kind === 'agent') && (
        <div className="stack card padded canvas-empty">
          <h3>{t('No subagents here')}</h3>
          <p className="secondary">
            {t(
              'If your own code routes between agents, describe it. Or import traffic, which is enough to draw the graph.',
            )}
          </p>
          <div className="row wrap">
            <ManifestButton />
            <Button onClick={() => showScreen('traffic')}>{t('Import traffic…')}</Button>
          </div>
        </div>
      )}
      {!isNewest && (
        <Note icon={Eye} action={t('Go to the newest')} onClick={() => selectStep(null)}>
          {isBefore ? t('Before the change') : t('An earlier variant')}
        </Note>
      )}
      {variant.stale && !isRunning && (
        <Note icon={History} action={t('Run again')} onClick={() => askToRun(shown)}>
          {t('Stale: the inputs changed after these runs')}
        </Note>
      )}
      {focus && (
        <Note icon={Crosshair} action={t('Show the whole graph')} onClick={() => reframe({ focusId: null })}>
          {t('Neighbours of {{name}}', { name: focus.name })}
        </Note>
      )}
      {isFiltered && !focus && (
        <Note icon={ListFilter} action={t('Clear the filters')} onClick={() => filter(NO_FILTERS)}>
          {t('{{shown}} of {{total}} nodes', { shown: nodes.size - 1, total: variant.nodes.length - 1 })}
        </Note>
      )}
      <ColourNote heats={heats} />
    </div>
  );
}

export function Legend({ scene: { variant }, links }: { scene: Scene; links: Link[] }): ReactNode {
  const { source, traffic, edges } = variant;
  return (
    <footer className="canvas-legend caption">
      <span title={t('Wider is more')}>
        <i /> {t('Observed calls')}
      </span>
      <span>
        <i data-look="declared" />{' '}
        {edges.length > Math.max(MOST_LINKS, links.length) ? t('Declared: select a card') : t('Declared, never called')}
      </span>
      {links.some(({ look }) => look === 'shared') && (
        <span>
          <i data-look="shared" /> {t('Shared data')}
        </span>
      )}
      {links.some(({ isNew }) => isNew) && (
        <span>
          <i data-new /> {t('Added by this change')}
        </span>
      )}
      <span className="push clip">
        {traffic ? (
          <button type="button" className="figure" onClick={() => showScreen('traffic')}>
            {t('No subagent in {{share}} of traffic', { share: percent(traffic.unaided) })}
          </button>
        ) : (
          source && sourceLabel(source)
        )}
      </span>
    </footer>
  );
}
