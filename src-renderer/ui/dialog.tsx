import './dialog.css';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useAction } from '../state/use-action';
import { closeDialog } from '../state/view';
import { Button } from './controls';
import { ProblemNote } from './notes';

interface DialogProps {
  title: string;
  description: string;
  wide?: boolean;
  /** Esc would discard real work, so only Cancel closes it. */
  hasUnsavedWork?: boolean;
  /** A failure is shown in the dialog. Success closes it, unless it `staysOpen` for a next stage. */
  submit?: { label: string; action: () => unknown; disabled?: boolean; staysOpen?: boolean };
  /** Further controls, at the start of the footer. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function Dialog({ title, description, wide, hasUnsavedWork, submit, footer, children }: DialogProps): ReactNode {
  const { perform, isBusy, problem } = useAction();

  async function finish(): Promise<void> {
    await submit?.action();
    if (!submit?.staysOpen) closeDialog();
  }

  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        {/* A stray click outside must not discard what was typed. */}
        <Radix.Content
          className="dialog card"
          data-wide={wide}
          onEscapeKeyDown={(event) => hasUnsavedWork && event.preventDefault()}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void perform(finish);
            }}
          >
            <header>
              <Radix.Title>{title}</Radix.Title>
              <Radix.Description className="muted">{description}</Radix.Description>
            </header>
            <div className="dialog-body scroll">{children}</div>
            <ProblemNote problem={problem} />
            <footer className="row">
              {footer}
              <Button className="push" onClick={closeDialog}>
                {submit ? 'Cancel' : 'Close'}
              </Button>
              {submit && (
                <Button look="primary" type="submit" disabled={isBusy || submit.disabled}>
                  {isBusy ? 'Working…' : submit.label}
                </Button>
              )}
            </footer>
          </form>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
