import { Component, type ReactNode } from 'react';
import type { Problem } from '../../src-main/api/contract';
import { problemOf } from '../state/problem';
import { closeDialog } from '../state/view';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';

/** A part that fails to draw says so, and leaves the rest of the window working. */
export class CrashNote extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: problemOf(error) };
  }

  private retry(): void {
    closeDialog();
    this.setState({ problem: undefined });
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem ? (
      <div className="page">
        <ProblemNote problem={problem}>
          <Button small onClick={() => this.retry()}>
            {t('Try again')}
          </Button>
        </ProblemNote>
      </div>
    ) : (
      this.props.children
    );
  }
}
