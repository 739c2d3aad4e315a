import type { Evaluation, ProjectView, StepView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { addChange, alterPlan, askToRun } from '../state/plan-actions';
import { openTrace, selectStep, showScreen, useView, type Screen } from '../state/view';
import { duration } from '../ui/format';
import { t } from '../ui/i18n';

export const TOUR_LENGTH = 8;

export interface TourStage {
  number: number;
  title: string;
  text: string;
  button: string;
  act: () => unknown;
}

interface TourFacts {
  project: ProjectView;
  /** Of the fold, once it has been checked. */
  evaluation: Evaluation | undefined;
  hasReadTrace: boolean;
  hasExported: boolean;
}

export function findFold({ steps }: ProjectView): StepView | undefined {
  return steps.find(({ change }) => change?.kind === 'fold' && change.agent === 'returns');
}

function check(step: StepView, screen: Screen): void {
  selectStep(step.id);
  showScreen(screen);
  askToRun(step);
}

function isSettled(step: StepView): boolean {
  return step.verdict === 'holds' || step.verdict === 'worse';
}

function describeFold({ before, after, headline }: Evaluation): string {
  const outcome = headline.replace(/\.$/, '');
  if (!before || !after) return `${outcome}.`;
  return t('The median run went from {{before}} to {{after}}, but {{outcome}}.', {
    before: duration(before.latencyMs),
    after: duration(after.latencyMs),
    outcome,
  });
}

async function exportSkills({ dir }: ProjectView): Promise<void> {
  useView.setState({ screen: 'export', exported: await api.exportVariant({ format: 'skills', out: `${dir}-skills` }) });
}

/** The tour keeps no place of its own: it reads the plan, so a drag moves it on as well as its button does. */
export function findTourStage({ project, evaluation, hasReadTrace, hasExported }: TourFacts): TourStage | undefined {
  const merge = project.steps.find(({ change }) => change?.kind === 'merge');
  const fold = findFold(project);
  const newest = project.steps.at(-1)!;

  if (!fold) {
    if (!merge)
      return {
        number: 1,
        title: t('Merge two neighbours'),
        text: t('Orders and shipping read the same records. Drag one card onto the other.'),
        button: t('Merge them for me'),
        act: () => addChange({ kind: 'merge', agents: ['orders', 'shipping'] }),
      };
    if (!isSettled(merge))
      return {
        number: 2,
        title: t('Does the merge hold?'),
        text: t('A check runs the tasks before and after the change, until it can tell.'),
        button: t('Check the merge'),
        act: () => check(merge, 'canvas'),
      };
    return {
      number: 3,
      title: merge.verdict === 'holds' ? t('The merge holds') : t('The merge is worse'),
      text: t('Each card now has its figures. Next, drag returns onto the main loop to make it a skill.'),
      button: t('Fold it for me'),
      act: () => addChange({ kind: 'fold', agent: 'returns' }),
    };
  }
  if (!isSettled(fold))
    return {
      number: 4,
      title: t('A guarantee is at risk'),
      text: t('The boundary report says what the fold gives up. See whether that matters.'),
      button: t('Check the fold'),
      act: () => check(fold, 'evals'),
    };

  if (newest === fold && fold.verdict === 'worse') {
    if (!evaluation) return undefined;
    const { fix, tasks, detail } = evaluation;
    if (hasReadTrace && fix)
      return {
        number: 6,
        title: t('The trace shows why'),
        text: detail,
        button: t('Write the rule down'),
        act: () => alterPlan(() => api.writeRule(fix.variant, fix.lineId)).then(() => showScreen('canvas')),
      };
    return {
      number: 5,
      title: t('The fold is worse'),
      text: describeFold(evaluation),
      button: t('See why'),
      act: () => {
        selectStep(fold.id);
        openTrace({ taskId: tasks[0]?.id ?? '' });
      },
    };
  }
  if (newest.verdict !== 'holds')
    return {
      number: 7,
      title: t('Does it hold now?'),
      text: t('What the boundary used to enforce has to be said in words that the model sees in time.'),
      button: t('Check again'),
      act: () => check(newest, 'evals'),
    };
  if (!hasExported)
    return {
      number: 8,
      title: t('Now it holds'),
      text: t('Take the skill with you, with the tool config that it needs.'),
      button: t('Export the skill'),
      act: () => exportSkills(project),
    };
  return {
    number: 8,
    title: t('That is the whole job'),
    text: t('Change one thing, check it, read the trace, write the rule. Now try a project of your own.'),
    button: t('Finish the tour'),
    act: () => useView.setState({ showsTour: false }),
  };
}
