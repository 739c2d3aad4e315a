import { Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../state/api';
import { attempt } from '../state/view';
import { Button, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';

/** Drawing a tool's megabyte at once would hold up stepping. */
const FIRST_CHARACTERS = 6000;

export function copy(text: string): Promise<void> {
  return attempt(() => api.copyText(text));
}

interface TextViewProps {
  text: string;
  /** The same text in the other run. Lines that it lacks are marked. */
  beside?: string;
}

/** Text as it was sent, with line numbers. */
export function TextView({ text, beside }: TextViewProps): ReactNode {
  const [expanded, setExpanded] = useState<string>();
  if (!text) return <p className="secondary">{t('Empty')}</p>;
  const isCut = text.length > FIRST_CHARACTERS;
  const known = beside === undefined || beside === text ? undefined : new Set(beside.split('\n'));
  const numbered = text
    .slice(0, FIRST_CHARACTERS)
    .split('\n')
    .map((line, index) => (
      <div key={index} className="text-line" data-differs={known && !known.has(line)}>
        {line}
      </div>
    ));
  return (
    <div className="text-view mono">
      <IconButton small icon={Copy} label={t('Copy')} onClick={() => copy(text)} />
      {expanded === text ? <pre>{text}</pre> : numbered}
      {isCut && expanded !== text && (
        <Button look="link" onClick={() => setExpanded(text)}>
          {t('Show all {{count}} characters', { count: text.length })}
        </Button>
      )}
    </div>
  );
}
