import type { ReactNode } from 'react';
import type { Chain } from '../../src-main/api/contract';
import { percent } from '../../src-main/api/format';
import { Button, Meter } from '../ui/controls';
import { t } from '../ui/i18n';
import { changeFilter, showTrafficDialog, useTraffic } from './traffic-view';
import { chainName, conversationCount } from './wording';

export function ChainList({ chains }: { chains: Chain[] }): ReactNode {
  const chosen = useTraffic(({ filter }) => filter.chain);
  return (
    <section className="card traffic-card" aria-label={t('Chains')}>
      <header className="bar">
        <h3 className="grow">{t('Chains')}</h3>
        <Button look="accent" onClick={() => showTrafficDialog('cover')}>
          {t('Cover my traffic…')}
        </Button>
      </header>
      <ul className="scroll">
        {chains.map(({ agents, conversations, share }) => {
          const isChosen = chosen?.length === agents.length && agents.every((agent) => chosen.includes(agent));
          return (
            <li key={JSON.stringify(agents)}>
              <button
                type="button"
                className="traffic-chain"
                aria-pressed={isChosen}
                title={conversationCount(conversations)}
                onClick={() => changeFilter({ chain: isChosen ? undefined : agents })}
              >
                <span>{chainName(agents)}</span>
                <span className="secondary">{percent(share)}</span>
                <Meter share={share} accent={isChosen} />
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
