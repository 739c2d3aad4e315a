import { Component, type ReactNode } from 'react';
import type { Problem } from '../../src-main/api/contract';
import { problemOf } from '../state/problem';
import { ProblemNote } from '../ui/notes';

/** A screen that fails to draw says so, and leaves the rest of the window working. */
export class CrashNote extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: problemOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem ? (
      <div className="page">
        <ProblemNote problem={problem} />
      </div>
    ) : (
      this.props.children
    );
  }
}
