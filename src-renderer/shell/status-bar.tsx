import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { BASELINE } from '../../src-main/api/contract';
import { selectStep, useView } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { count } from '../ui/format';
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
        {canUndoApply ? 'A plan was applied to this folder' : 'Project files untouched until you apply'}
      </span>
      {findings > 0 && (
        <button type="button" onClick={showLoadReport}>
          <u>Load report: {count(findings, 'finding')}</u>
        </button>
      )}
      <span className="push">
        {count(counts.agents, 'subagent')} · {count(counts.skills, 'skill')} · {count(counts.servers, 'MCP server')}
      </span>
      <ModelMenu />
    </footer>
  );
}
