import type { FindingKind, LibraryAction, Ratio, Severity } from '../../src-main/api/contract';
import type { Tone } from '../ui/badge';
import { percent } from '../ui/format';
import { t } from '../ui/i18n';

export const UNKNOWN = t('unknown');

export const SEVERITY_BADGES: Record<Severity, { word: string; tone: Tone }> = {
  error: { word: t('Error'), tone: 'worse' },
  warning: { word: t('Warning'), tone: 'unclear' },
  note: { word: t('Note'), tone: 'plain' },
};

export const FINDING_TITLES: Record<FindingKind, string> = {
  invalid: t('Invalid skill'),
  missing: t('Missing skill'),
  unused: t('Unused skills'),
  duplicate: t('Duplicate skills'),
  bloated: t('Bloated skill'),
  ownerless: t('Skills with no owner'),
  untested: t('Untested skills'),
  competing: t('Competing descriptions'),
  'listing-budget': t('Listing over budget'),
  'too-many-tools': t('Too many tools'),
  'tool-per-endpoint': t('One tool per endpoint'),
  'pasted-reference': t('Reference material in a prompt'),
  'repeated-rule': t('Repeated rule'),
  'conflicting-rules': t('Conflicting rules'),
};

export const ACTION_WORDS: Record<LibraryAction['kind'], { title: string; description: string }> = {
  create: { title: t('Create a skill'), description: t('Only its name and description are seen until it is loaded.') },
  merge: {
    title: t('Merge skills'),
    description: t('One skill stays, and gains what only the others say, with their files and evals.'),
  },
  split: {
    title: t('Split into references'),
    description: t('Sections that are looked up move to linked files. No line is lost.'),
  },
  prune: {
    title: t('Prune'),
    description: t('The skill’s files go, and so do its entries in agents, manifests and settings.'),
  },
  'assign-owner': { title: t('Assign an owner'), description: t('Adds a rule for each skill to CODEOWNERS.') },
  describe: {
    title: t('Rewrite the description'),
    description: t('Say what the skill does and when to use it, so that no request fits two skills.'),
  },
  'move-section': {
    title: t('Move into a skill'),
    description: t('The prompt keeps the heading, and a line that points to the skill.'),
  },
  repair: {
    title: t('Repair'),
    description: t('Rewrites the frontmatter validly, and moves the skill to where it is found.'),
  },
  'add-triggers': {
    title: t('Add trigger tasks'),
    description: t('They become the skill’s own evals, and measure its trigger accuracy.'),
  },
  'drop-rule': { title: t('Drop a rule'), description: t('Takes this one sentence out of the system prompt.') },
  'prune-tools': {
    title: t('Prune tools'),
    description: t('A deny rule in the settings takes their definitions out of every context.'),
  },
};

export function actionLabel(action: LibraryAction): string {
  return action.kind === 'drop-rule' ? t('Drop line {{line}}', { line: action.line }) : ACTION_WORDS[action.kind].title;
}

export function ratioText(ratio: Ratio | null): string {
  return ratio ? `${ratio.count.toLocaleString('en')}/${ratio.of.toLocaleString('en')}` : UNKNOWN;
}

export function accuracyText(ratio: Ratio | null): string {
  return ratio ? `${percent(ratio.count / ratio.of)} (${ratioText(ratio)})` : UNKNOWN;
}
