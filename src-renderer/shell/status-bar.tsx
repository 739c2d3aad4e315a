import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { BASELINE } from '../../src-main/api/contract';
import { selectStep, useView } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { t } from '../ui/i18n';
import { ModelMenu } from './model-menu';

function showLoadReport(): void {
  selectStep(BASELINE);
  useView.setState({ screen: 'canvas', showsInspector: true });
}

export function StatusBar(): ReactNode {
  const { dir, canUndoApply, diagnostics, problems } = useProject();
  const { counts } = useSelectedStep();
  const findings = diagnostics.length + problems.length;
  return (
    <footer className="status-bar caption">
      <span className="row">
        <Folder />
        <span className="clip" title={dir}>
          {dir}
        </span>
      </span>
      <span className="wide-only">
        {canUndoApply ? t('A plan was applied to this folder') : t('Project files untouched until you apply')}
      </span>
      {findings > 0 && (
        <button type="button" onClick={showLoadReport}>
          <u>{t('Load report: {{count}} findings', { count: findings, defaultValue_one: 'Load report: 1 finding' })}</u>
        </button>
      )}
      <span className="push">
        {t('{{count}} subagents', { count: counts.agents, defaultValue_one: '{{count}} subagent' })} ·{' '}
        {t('{{count}} skills', { count: counts.skills, defaultValue_one: '{{count}} skill' })} ·{' '}
        {t('{{count}} MCP servers', { count: counts.servers, defaultValue_one: '{{count}} MCP server' })}
      </span>
      <ModelMenu />
    </footer>
  );
}
