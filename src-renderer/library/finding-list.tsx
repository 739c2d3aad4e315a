import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type ReactNode } from 'react';
import type { LibraryFinding } from '../../src-main/api/contract';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';
import { openAction } from './library-view';
import { actionLabel, FINDING_TITLES, SEVERITY_BADGES } from './words';

const MOST_EVIDENCE = 3;

function Finding({ finding: { kind, severity, message, evidence, actions } }: { finding: LibraryFinding }): ReactNode {
  const { word, tone } = SEVERITY_BADGES[severity];
  const quoted = evidence.filter(({ text }) => text).slice(0, MOST_EVIDENCE);
  return (
    <>
      <div className="row">
        <Badge tone={tone}>{word}</Badge>
        <h3 className="nowrap">{FINDING_TITLES[kind]}</h3>
        <small className="clip grow">{quoted.length === 0 && evidence.length === 1 && location(evidence[0]!)}</small>
        {actions.map((action, index) => (
          <Button key={index} small look={index === 0 ? 'accent' : 'plain'} onClick={() => openAction(action)}>
            {actionLabel(action)}…
          </Button>
        ))}
      </div>
      <p>
        <Prose text={message} />
      </p>
      {quoted.map((place, index) => (
        <p key={index} className="secondary clip" title={place.text}>
          <span className="mono">{location(place)}</span> {place.text}
        </p>
      ))}
    </>
  );
}

export function FindingList({ findings }: { findings: LibraryFinding[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const virtual = useVirtualizer({
    count: findings.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => findings[index]?.id ?? index,
    estimateSize: () => 68,
    overscan: 8,
  });
  return (
    <div ref={scroller} className="scroll">
      <ul className="library-findings" aria-label={t('Findings')} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ key, index, start }) => (
          <li key={key} ref={virtual.measureElement} data-index={index} style={{ top: start }}>
            <Finding finding={findings[index]!} />
          </li>
        ))}
      </ul>
    </div>
  );
}
