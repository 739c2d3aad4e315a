import { lazy, Suspense, type ReactNode } from 'react';
import { AsToolDialog } from '../changes/as-tool-dialog';
import { KeepDialog } from '../changes/keep-dialog';
import { MakeToolsDialog } from '../changes/make-tools-dialog';
import { MergeDialog } from '../changes/merge-dialog';
import { RuleDialog } from '../changes/rule-dialog';
import { ApplyDialog } from '../export/apply-dialog';
import { RunDialog } from '../run/run-dialog';
import { ServersDialog } from '../run/trust-dialog';
import { SettingsDialog } from '../settings/settings-dialog';
import { useView } from '../state/view';
import { DraftDialog } from '../tasks/draft-dialog';
import { ReviewDialog } from '../tasks/review-dialog';
import { TaskDialog } from '../tasks/task-dialog';
import { Palette } from './palette';
import { ShortcutsSheet } from './shortcuts-sheet';

// CodeMirror is as large as the rest of the window together.
const EditDialog = lazy(async () => ({ default: (await import('../changes/edit-dialog')).EditDialog }));

export function Dialogs(): ReactNode {
  const dialog = useView((view) => view.dialog);
  switch (dialog?.kind) {
    case undefined:
      return null;
    case 'palette':
      return <Palette />;
    case 'shortcuts':
      return <ShortcutsSheet />;
    case 'settings':
      return <SettingsDialog />;
    case 'servers':
      return <ServersDialog />;
    case 'run':
      return <RunDialog options={dialog.options} />;
    case 'merge':
      return <MergeDialog initial={dialog.agents} />;
    case 'as-tool':
      return <AsToolDialog agent={dialog.agent} name={dialog.name} />;
    case 'keep':
      return <KeepDialog agent={dialog.agent} name={dialog.name} />;
    case 'make-tools':
      return <MakeToolsDialog agent={dialog.agent} name={dialog.name} />;
    case 'edit':
      return (
        <Suspense>
          <EditDialog initialPath={dialog.path} />
        </Suspense>
      );
    case 'rule':
      return <RuleDialog variant={dialog.variant} lineId={dialog.lineId} rule={dialog.rule} />;
    case 'apply':
      return <ApplyDialog />;
    case 'task':
      return <TaskDialog task={dialog.task} replacing={dialog.replacing} isPrivate={dialog.isPrivate} />;
    case 'draft-tasks':
      return <DraftDialog />;
    case 'review':
      return <ReviewDialog drafts={dialog.drafts} />;
  }
}
