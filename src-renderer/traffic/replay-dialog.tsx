import { useEffect, useState, type ReactNode } from 'react';
import type { Problem, TrafficCover } from '../../src-main/api/contract';
import { percent } from '../../src-main/api/format';
import { api } from '../state/api';
import { problemOf } from '../state/problem';
import { useView } from '../state/view';
import { refresh } from '../state/workspace';
import { fromForm, toForm } from '../tasks/task-form';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';
import type { Review } from '../tasks/draft-row';
import { DraftReview } from './replay-draft';
import { conversationCount } from './wording';

function CoverNote({ cover: { chains, drafts } }: { cover: TrafficCover }): ReactNode {
  const share = percent(chains.reduce((total, chain) => total + chain.share, 0));
  const covered = chains.filter(({ wasCovered }) => wasCovered).length;
  if (chains.length === 0) return <p>{t('There is no traffic to cover yet. Import some first.')}</p>;
  if (drafts.length === 0)
    return <p>{t('Your tasks from traffic already cover the chains behind {{share}} of it.', { share })}</p>;
  return (
    <p>
      {t(
        'The busiest chains, {{chains}} in all, make up {{share}} of your traffic. Covering them takes {{conversations}}.',
        {
          chains: chains.length,
          share,
          conversations: conversationCount(drafts.length),
        },
      )}{' '}
      {covered > 0 && t('Earlier tasks cover {{amount}} of the chains.', { amount: covered })}
    </p>
  );
}

/** Reviews the tasks made from some conversations or, with none named, from those that cover the busiest chains. */
export function ReplayDialog({ conversations, onClose }: { conversations?: number[]; onClose: () => void }): ReactNode {
  const [named] = useState(conversations);
  const [cover, setCover] = useState<TrafficCover>();
  const [problem, setProblem] = useState<Problem>();
  const [reviews, setReviews] = useState<Review[]>([]);
  const [isEdited, setIsEdited] = useState(false);

  // Asked once and not as a query, since fresh drafts would replace the user's edits.
  useEffect(() => {
    const asked = named ? api.draftReplays(named).then((drafts) => ({ drafts, chains: [] })) : api.coverTraffic();
    asked.then(
      (answer) => {
        setCover(answer);
        setReviews(answer.drafts.map(({ task }) => ({ form: toForm(task), isKept: task.turns.length > 0 })));
      },
      (error: unknown) => setProblem(problemOf(error)),
    );
  }, [named]);

  const kept = reviews.filter(({ isKept }) => isKept);
  async function save(): Promise<void> {
    await api.saveReplays(kept.map(({ form }) => fromForm(form)));
    await refresh();
    useView.setState({ notice: t('Saved among the private tasks. To commit one, share it on the Tasks screen.') });
  }

  return (
    <Dialog
      wide
      hasUnsavedWork={isEdited}
      title={named ? t('Replay as a task') : t('Cover my traffic')}
      description={t(
        'Likely secrets and personal details are masked, but masking can miss things. The tasks stay out of git until you share them.',
      )}
      onClose={onClose}
      submit={
        reviews.length > 0
          ? {
              label: t('Save {{count}} private tasks', { count: kept.length, defaultValue_one: 'Save private task' }),
              disabled: kept.length === 0,
              action: save,
            }
          : undefined
      }
    >
      {!cover && <Pending problem={problem} />}
      {cover && !named && <CoverNote cover={cover} />}
      <ul className="divided">
        {cover?.drafts.map((draft, index) => (
          <DraftReview
            key={draft.task.id}
            draft={draft}
            review={reviews[index]!}
            onChange={(review) => {
              setReviews(reviews.with(index, review));
              setIsEdited(true);
            }}
          />
        ))}
      </ul>
    </Dialog>
  );
}
