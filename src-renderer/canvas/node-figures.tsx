import './node-figures.css';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView } from '../../src-main/api/contract';
import { searchTraces, selectNodes, showScreen } from '../state/view';
import { Meter } from '../ui/controls';
import { modelLabel, percent, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { showRuns } from './canvas-state';
import type { Provenance } from './flow-types';
import { deltaOf, figureText, MEASURE_KEYS, MEASURES } from './measures';
import { noFigures, runCount } from './node-words';

interface FiguresProps extends Provenance {
  node: NodeView;
  /** Side by side, for a wide card. */
  across?: boolean;
  /** On the canvas the card is the tab stop, and its figures are reached in the inspector. */
  isTabbable?: boolean;
}

/** A merged subagent went by several names in traffic, and the inspector offers each. */
export function openTraffic({ id, kind, trafficAs: [uses = id, ...others] }: NodeView): void {
  if (others.length > 0) selectNodes([id]);
  else if (kind === 'server') showScreen('traffic');
  else searchTraces({ source: 'traffic', uses });
}

export function NodeFigures({ node, source, stale, across, isTabbable }: FiguresProps): ReactNode {
  const figure = (text: string, title: string, open: () => void, className = ''): ReactNode => (
    <button
      type="button"
      className={`figure ${className}`}
      title={title}
      tabIndex={isTabbable ? undefined : -1}
      // With a modifier, the click adds the card to the selection.
      onClick={(event) => {
        if (event.shiftKey || event.ctrlKey || event.metaKey) return;
        event.stopPropagation();
        open();
      }}
    >
      {text}
    </button>
  );
  const showsTraffic = node.traffic !== null && node.kind !== 'main' && !(across && node.figures);
  return (
    <>
      <div className="figures" data-across={across}>
        {showsTraffic && (
          <div>
            <span className="muted">{t('Traffic')}</span>{' '}
            {figure(percent(node.traffic!), t('Open the imported traffic'), () => openTraffic(node))}{' '}
            <Meter share={node.traffic!} />
          </div>
        )}
        {node.traffic === null && node.figures && node.share !== null && !across && (
          <div data-stale={stale}>
            <span className="muted">{t('Runs')}</span>{' '}
            {figure(percent(node.share), t('The share of runs that used it'), () => showRuns(node.id, 'passRate'))}{' '}
            <Meter share={node.share} />
          </div>
        )}
        {(node.figures ? MEASURE_KEYS : []).map((measure) => {
          const delta = deltaOf(node, measure);
          return (
            <div key={measure} data-stale={stale}>
              <span className="muted">{MEASURES[measure].label}</span>{' '}
              {figure(figureText(node, measure), t('Show the runs behind this figure'), () =>
                showRuns(node.id, measure),
              )}{' '}
              {delta ? (
                figure(
                  delta.text,
                  t('Show the earlier runs that it is compared with'),
                  () => showRuns(node.id, measure, 'before'),
                  `figure-delta ${delta.tone}`,
                )
              ) : (
                <small />
              )}
            </div>
          );
        })}
      </div>
      {!node.figures && <p className="figures-none secondary">{noFigures({ source })}</p>}
    </>
  );
}

export function FigureOrigin({ node, source, stale }: FiguresProps): ReactNode {
  if (!node.figures || !source) return null;
  return (
    <small className="figures-origin clip" title={`${runCount(node.figures.runs)} · ${sourceLabel(source)}`}>
      {stale && (
        <b>
          <History /> {t('Stale')} ·{' '}
        </b>
      )}
      {modelLabel(source)}
    </small>
  );
}
