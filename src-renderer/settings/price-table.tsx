import './price-table.css';
import { Plus, RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ModelsView, ModelView, Price } from '../../src-main/api/contract';
import type { Query } from '../state/use-query';
import { Button, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';

/** Null forgets the user's own price. */
export type PriceEdits = ReadonlyMap<string, Price | null>;

type Row = Pick<ModelView, 'id'> & Partial<ModelView>;

const PARTS = { input: t('Input'), output: t('Output'), cacheRead: t('Cache read') };
const LIFECYCLES = { deprecated: t('Deprecated'), retired: t('Retired') };
const BLANK: Price = { input: NaN, output: NaN, cacheRead: NaN };

function PriceRow({
  model,
  edit,
  onEdit,
}: {
  model: Row;
  edit: Price | null | undefined;
  onEdit: (price: Price | null) => void;
}): ReactNode {
  const price = edit ?? (edit === null && model.isOwnPrice ? null : model.price) ?? BLANK;
  const isOwn = edit === undefined ? model.isOwnPrice : edit !== null;
  const notes = [
    isOwn && t('Your price'),
    model.isOffered === false && t('Not listed by the endpoint'),
    model.lifecycle && LIFECYCLES[model.lifecycle],
  ];
  return (
    <tr>
      <th scope="row">
        <span className="mono">{model.id}</span> <small>{notes.filter(Boolean).join(' · ')}</small>
      </th>
      {[model.contextTokens, model.outputTokens].map((limit, index) => (
        <td key={index}>{limit?.toLocaleString('en') ?? <span className="muted">{t('unknown')}</span>}</td>
      ))}
      {(['input', 'output', 'cacheRead'] as const).map((part) => (
        <td key={part}>
          <input
            type="number"
            min={0}
            step="any"
            required={isOwn}
            aria-label={`${model.id}: ${PARTS[part]}`}
            value={Number.isNaN(price[part]) ? '' : price[part]}
            onChange={(event) => onEdit({ ...price, [part]: event.target.valueAsNumber })}
          />
        </td>
      ))}
      <td>
        {isOwn && (
          <IconButton
            small
            icon={RotateCcw}
            label={t('Forget your price for {{model}}', { model: model.id })}
            onClick={() => onEdit(null)}
          />
        )}
      </td>
    </tr>
  );
}

export function PriceTable({
  query: { data, problem },
  edits,
  onChange,
}: {
  query: Query<ModelsView>;
  edits: PriceEdits;
  onChange: (edits: PriceEdits) => void;
}): ReactNode {
  const [name, setName] = useState('');
  if (!data) return <Pending problem={problem} />;
  const isListed = (id: string): boolean => data.models.some((model) => model.id === id);
  const added = [...edits].flatMap(([id, price]) => (price && !isListed(id) ? { id } : []));
  const edit = (id: string, price: Price | null): void => onChange(new Map(edits).set(id, price));
  const canAdd = name.trim() !== '' && !isListed(name.trim());

  function add(): void {
    if (canAdd) edit(name.trim(), BLANK);
    setName('');
  }

  return (
    <>
      <p className="secondary">
        {t('Prices are in dollars per million tokens. Stored runs keep the cost that they had.')} {data.note}
      </p>
      <table className="price-table">
        <thead>
          <tr>
            {[t('Model'), t('Context'), t('Longest reply'), ...Object.values(PARTS)].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {[...data.models, ...added].map((model) => (
            <PriceRow
              key={model.id}
              model={model}
              edit={edits.get(model.id)}
              onEdit={(price) => edit(model.id, price)}
            />
          ))}
        </tbody>
      </table>
      <div className="row">
        <input
          className="grow"
          aria-label={t('Another model’s name')}
          placeholder={t('Another model’s name')}
          value={name}
          onChange={(event) => setName(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            add();
          }}
        />
        <Button icon={Plus} disabled={!canAdd} onClick={add}>
          {t('Add a price')}
        </Button>
      </div>
    </>
  );
}
