import { Square, Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { AutopilotEntry, AutopilotState } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { dollars, figuresLine, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';
import { AutopilotDialog } from './autopilot-dialog';

const OUTCOMES: Record<AutopilotEntry['outcome'], ReactNode> = {
  holds: <OutcomeBadge outcome="holds" />,
  mended: <Badge tone="better">{t('Mended')}</Badge>,
  kept: <OutcomeBadge outcome="kept" />,
  stays: <Badge tone="worse">{t('Taken out')}</Badge>,
  'set-aside': <Badge tone="unclear">{t('Set aside')}</Badge>,
};

const STOPS = {
  cap: t('The cap was reached. Start Autopilot again to go on: finished runs are kept.'),
  cancelled: t('Stopped. Start Autopilot again to go on: finished runs are kept.'),
  errors: t('Stopped after too many errors in a row. Mend their cause, then start Autopilot again.'),
};

export function AutopilotButton(): ReactNode {
  const isFlying = useWorkspace(({ activities }) => Boolean(activities.autopilot));
  const [isAsking, setIsAsking] = useState(false);
  const title = isFlying ? t('Stop Autopilot') : t('Autopilot…');
  const run = (): unknown => (isFlying ? attempt(() => api.stopAutopilot()) : setIsAsking(true));
  useCommands([{ id: 'suggestions.autopilot', title, group: t('Suggestions'), keys: isFlying ? [] : 'a', run }]);
  return (
    <>
      <Button className="push" look="accent" icon={isFlying ? Square : Zap} onClick={run}>
        {title}
      </Button>
      {isAsking && <AutopilotDialog onClose={() => setIsAsking(false)} />}
    </>
  );
}

function Ending({ state: { final, stopped, report } }: { state: AutopilotState }): ReactNode {
  if (!final) return stopped && <p>{STOPS[stopped]}</p>;
  return (
    <div className="autopilot-entry">
      <OutcomeBadge outcome={final.verdict ?? 'unclear'} />
      <div>
        <b>{t('The whole plan against the baseline')}</b>
        <p className="secondary">
          <Prose text={`${final.headline}. ${final.detail}`} />
        </p>
        {final.before && final.after && (
          <p className="secondary">
            {figuresLine(final.before)} → {figuresLine(final.after)}
          </p>
        )}
        {report && (
          <Button look="link" small title={report} onClick={() => attempt(() => api.showInFolder(report))}>
            {t('Show the report')}
          </Button>
        )}
      </div>
    </div>
  );
}

export function AutopilotLog(): ReactNode {
  const live = useWorkspace(({ activities }) => activities.autopilot);
  const ended = useQuery('getAutopilot', []).data;
  const state = live ?? ended;
  if (!state) return null;
  return (
    <section className="autopilot stack" aria-label={t('Autopilot')}>
      <h3 className="row">
        {t('Autopilot')}
        <small className="push">
          {sourceLabel(state.source)}
          {!state.source.demo && ` · ${dollars(state.spentUsd)}`}
        </small>
      </h3>
      {state.entries.map(({ title, outcome, detail }, index) => (
        <div key={index} className="autopilot-entry">
          {OUTCOMES[outcome]}
          <div>
            <b>{title}</b>
            <p className="secondary">
              <Prose text={detail} />
            </p>
          </div>
        </div>
      ))}
      {live ? <output>{t('Now: {{work}}…', { work: live.current })}</output> : <Ending state={state} />}
    </section>
  );
}
