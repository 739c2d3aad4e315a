import { ChevronLeft, ChevronRight, Plus, Split } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands, type Command } from '../state/commands';
import { Button, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { Menu, type MenuItem } from '../ui/menu';
import { SearchField } from '../ui/search-field';
import { wentWrong } from './steps';
import type { Cursor, Stepper } from './use-stepper';

const MOST_STEP_BUTTONS = 16;
const PAGE = 15;

interface StepBarProps {
  stepper: Stepper;
  cursor: Cursor;
  guards: MenuItem[];
  find: { text: string; onChange: (text: string) => void; matches: Cursor[] };
}

function Scrubber({
  stepper: { steps, pick },
  cursor: { side, step },
}: Pick<StepBarProps, 'stepper' | 'cursor'>): ReactNode {
  const own = steps[side];
  return (
    <div className="trace-scrubber">
      {own.length <= MOST_STEP_BUTTONS &&
        own.map((other) => (
          <button
            key={other.number}
            type="button"
            className="wide-only"
            tabIndex={-1}
            aria-current={other === step}
            onClick={() => pick({ side, step: other })}
          >
            {other.number}
          </button>
        ))}
      <input
        type="range"
        aria-label={t('Step')}
        min={1}
        max={own.length}
        value={step.number}
        onChange={(event) => pick({ side, step: own[event.target.valueAsNumber - 1]! })}
      />
    </div>
  );
}

/** Moves through a trace, by its buttons and by its keys. */
export function StepBar({ stepper, cursor, guards, find }: StepBarProps): ReactNode {
  const { steps, sides, differences, move, pick } = stepper;
  const { side, step } = cursor;
  const [first] = differences;
  const matchIndex = find.matches.findIndex((match) => match.step === step);

  function goToDivergence(): void {
    const deed = stepper.deedAt(first!, side);
    pick(deed ? { side, step: deed } : first!);
  }

  /** The next of a list in order, and after the last the first again. */
  function goToNext(places: Cursor[], offset = 1): void {
    const at = places.findIndex((place) => place.step === step);
    const ahead = places.find((place) => place.side === side && place.step.number > step.number);
    const next = at >= 0 ? places.at((at + offset) % places.length) : (ahead ?? places[0]);
    if (next) pick(next);
  }

  const errors = (): Cursor[] =>
    steps[side].filter(({ event }) => wentWrong(event)).map((other) => ({ side, step: other }));
  const commands: (Omit<Command, 'group'> | false)[] = [
    {
      id: 'trace.next',
      title: t('Next step'),
      keys: ['arrowright', 'arrowdown', 'j'],
      only: 'keys',
      run: () => move(1),
    },
    {
      id: 'trace.back',
      title: t('Previous step'),
      keys: ['arrowleft', 'arrowup', 'k'],
      only: 'keys',
      run: () => move(-1),
    },
    { id: 'trace.page-down', title: '', keys: 'pagedown', only: 'keys', run: () => move(PAGE) },
    { id: 'trace.page-up', title: '', keys: 'pageup', only: 'keys', run: () => move(-PAGE) },
    { id: 'trace.first', title: t('First step'), keys: 'home', run: () => move(-Infinity) },
    { id: 'trace.last', title: t('Last step'), keys: 'end', run: () => move(Infinity) },
    {
      id: 'trace.toggle',
      title: t('Collapse or expand the subagent'),
      keys: 'enter',
      run: () => stepper.toggle(cursor),
    },
    { id: 'trace.error', title: t('Next error'), keys: 'e', run: () => goToNext(errors()) },

    sides.length > 1 && { id: 'trace.other', title: t('Other run'), keys: 'o', run: stepper.crossOver },
    sides.length > 1 && {
      id: 'trace.divergence',
      title: t('First divergence'),
      keys: 'd',
      disabled: !first,
      run: goToDivergence,
    },
    sides.length > 1 && {
      id: 'trace.difference',
      title: t('Next difference'),
      keys: 'shift+d',
      run: () => goToNext(differences),
    },
    ...guards.map(({ label, keys, onSelect }) => ({ id: `trace.guard.${keys}`, title: label, keys, run: onSelect })),
  ];
  useCommands(commands.map((command) => command && { ...command, group: t('Trace') }));

  return (
    <div className="bar step-bar">
      <IconButton small look="plain" icon={ChevronLeft} label={t('Previous step')} onClick={() => move(-1)} />
      <IconButton small look="plain" icon={ChevronRight} label={t('Next step')} onClick={() => move(1)} />
      <output className="secondary trace-position">
        {t('Step {{number}} of {{total}}', { number: step.number, total: steps[side].length })}
      </output>
      <Scrubber stepper={stepper} cursor={cursor} />
      <SearchField
        command={{ id: 'trace.find', group: t('Trace'), keys: 'mod+f' }}
        label={t('Find in the trace')}
        value={find.text}
        onChange={find.onChange}
        onEnter={(isBack) => goToNext(find.matches, isBack ? -1 : 1)}
        note={find.text.trim() && `${matchIndex + 1}/${find.matches.length}`}
      />
      {sides.length > 1 && (
        <Button icon={Split} disabled={!first} onClick={goToDivergence}>
          {first ? t('First divergence') : t('No divergence')} {first && <Keys keys="d" />}
        </Button>
      )}
      <Menu items={guards}>
        <Button icon={Plus}>{t('Add guard task')}</Button>
      </Menu>
    </div>
  );
}
