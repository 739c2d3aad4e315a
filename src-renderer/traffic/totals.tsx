import type { ReactNode } from 'react';
import type { TrafficView } from '../../src-main/api/contract';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { compact, conversationCount, dayRange, exact, tokensIn } from './wording';

function Total({
  name,
  value,
  detail,
  title,
}: {
  name: string;
  value: string;
  detail: string;
  title?: string;
}): ReactNode {
  return (
    <div className="card metric" title={title}>
      <b className="secondary clip">{name}</b>
      <span className="metric-value">{value}</span>
      <span className="caption">{detail}</span>
    </div>
  );
}

export function Totals({ traffic }: { traffic: TrafficView }): ReactNode {
  const { conversations, from, to, agents, tokens, partlyCounted, modelCalls, costUsd, unpriced } = traffic;
  const atLeast = (amount: number | null): string =>
    `${partlyCounted > 0 && amount !== null ? '≥ ' : ''}${compact(amount)}`;
  return (
    <section className="metrics" aria-label={t('Totals')}>
      <Total name={t('Conversations')} value={exact(conversations)} detail={from && to ? dayRange(from, to) : ''} />
      <Total
        name={t('Subagent calls')}
        value={exact(agents.reduce((total, { calls }) => total + calls, 0))}
        detail={t('to {{count}} subagents', { count: agents.length, defaultValue_one: 'to one subagent' })}
      />
      <Total
        name={t('Tokens in')}
        value={atLeast(tokensIn(tokens))}
        title={exact(tokensIn(tokens))}
        detail={t('cache: {{read}} read, {{written}} written', {
          read: compact(tokens.cacheRead),
          written: compact(tokens.cacheWrite),
        })}
      />
      <Total
        name={t('Tokens out')}
        value={atLeast(tokens.output)}
        title={exact(tokens.output)}
        detail={
          partlyCounted > 0
            ? t('counts are missing in {{conversations}}', { conversations: conversationCount(partlyCounted) })
            : t('in {{amount}} model calls', {
                count: modelCalls,
                amount: exact(modelCalls),
                defaultValue_one: 'in one model call',
              })
        }
      />
      <Total
        name={t('Cost')}
        value={`${unpriced > 0 && costUsd !== null ? '≥ ' : ''}${dollars(costUsd)}`}
        detail={
          unpriced > 0
            ? t('not known for {{conversations}}', { conversations: conversationCount(unpriced) })
            : t('at list prices')
        }
      />
    </section>
  );
}
