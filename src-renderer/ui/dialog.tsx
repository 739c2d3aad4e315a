import './dialog.css';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useAction } from '../state/use-action';
import { closeDialog } from '../state/view';
import { Button } from './controls';
import { t } from './i18n';
import { ProblemNote } from './notes';
import { useReturnFocus } from './use-return-focus';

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
  /** For a dialog that is kept in a component's own state. */
  onClose?: () => void;
  children?: ReactNode;
}

export function Dialog({
  title,
  description,
  wide,
  hasUnsavedWork,
  submit,
  footer,
  onClose = closeDialog,
  children,
}: DialogProps): ReactNode {
  const { perform, isBusy, problem } = useAction();
  const returnFocus = useReturnFocus();

  async function finish(): Promise<void> {
    await submit?.action();
    if (!submit?.staysOpen) onClose();
  }

  return (
    <Radix.Root open onOpenChange={() => onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        {/* A stray click outside must not discard what was typed. */}
        <Radix.Content
          className="dialog card"
          data-wide={wide}
          onCloseAutoFocus={returnFocus}
          onEscapeKeyDown={(event) => hasUnsavedWork && event.preventDefault()}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <form
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
              event.preventDefault();
              event.stopPropagation();
              // A held key must not run on from the shortcut that opened a dialog into its yes.
              if (!event.repeat && submit && !submit.disabled && !isBusy) event.currentTarget.requestSubmit();
            }}
            onSubmit={(event) => {
              event.preventDefault();
              // React would pass it on to the form of a dialog that this one was opened from.
              event.stopPropagation();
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
              <Button className="push" onClick={() => onClose()}>
                {submit ? t('Cancel') : t('Close')}
              </Button>
              {submit && (
                <Button look="primary" type="submit" disabled={isBusy || submit.disabled}>
                  {isBusy ? t('Working…') : submit.label}
                </Button>
              )}
            </footer>
          </form>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
