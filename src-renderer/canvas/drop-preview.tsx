import { Ban } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { DropChange, DropPreview } from '../../src-main/api/contract';
import { api } from '../state/api';
import { problemOf } from '../state/problem';
import { tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';
import { useDrag } from './drag';
import { toolCount } from './node-words';

/** The engine works a change out only where the pointer rests, and not for every card that it crosses. */
const REST_MS = 140;
const MOST_RISKS = 3;

function Effects({ preview, kind }: { preview: DropPreview; kind: DropChange['kind'] }): ReactNode {
  const { title, toolsGained, contextAdded, loadedTokens, atRisk } = preview;
  const [tools, amount] = [toolCount(toolsGained.length), tokens(Math.abs(contextAdded))];
  return (
    <>
      <strong>{title}</strong>
      <div>
        {toolsGained.length === 0
          ? t('No new tools')
          : kind === 'merge'
            ? t('It gains {{tools}}', { tools })
            : t('The main loop gains {{tools}}', { tools })}
        <p className="mono muted drop-tools">{toolsGained.join(', ')}</p>
      </div>
      <div>
        {contextAdded < 0
          ? t('Context at start: about {{amount}} tokens less', { amount })
          : t('Context at start: about {{amount}} tokens more', { amount })}
        {loadedTokens !== null && (
          <p className="muted">{t('{{amount}} more once the skill loads', { amount: tokens(loadedTokens) })}</p>
        )}
      </div>
      {atRisk.length === 0 ? (
        <p className="muted">{t('No rule at risk')}</p>
      ) : (
        <div>
          <b className="worse">
            ↓ {t('{{count}} rules at risk', { count: atRisk.length, defaultValue_one: '{{count}} rule at risk' })}
          </b>
          {atRisk.slice(0, MOST_RISKS).map((risk, index) => (
            <p key={index} className="muted">
              <Prose text={risk} />
            </p>
          ))}
        </div>
      )}
    </>
  );
}

/** What the drop under the pointer would do, or why it cannot be done. */
export function DropNote(): ReactNode {
  const ruling = useDrag((drag) => drag.ruling);
  const preview = useDrag((drag) => drag.preview);

  useEffect(() => {
    const change = ruling?.change;
    if (!change) return;
    const answer: typeof useDrag.setState = (state: object) => {
      if (useDrag.getState().ruling === ruling) useDrag.setState(state);
    };
    const timer = setTimeout(() => {
      api.previewDrop(change).then(
        (found) => answer({ preview: found }),
        (error: unknown) => answer({ ruling: { refusal: `${problemOf(error).message} ${problemOf(error).nextStep}` } }),
      );
    }, REST_MS);
    return () => clearTimeout(timer);
  }, [ruling]);

  if (ruling?.refusal)
    return (
      <output className="drop-preview drop-refusal card">
        <Ban className="worse" />
        <p>
          <Prose text={ruling.refusal} />
        </p>
      </output>
    );
  if (!ruling?.change || !preview) return null;
  return (
    <output className="drop-preview card">
      <Effects preview={preview} kind={ruling.change.kind} />
    </output>
  );
}
