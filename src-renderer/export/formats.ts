import type { ExportFormat } from '../../src-main/api/contract';
import { t } from '../ui/i18n';

export interface FormatChoice {
  id: string;
  format: ExportFormat;
  label: string;
  hint: string;
  /** For a format that is one file. A report's extension chooses its kind. */
  extension?: string;
}

export const FORMATS: FormatChoice[] = [
  {
    id: 'skills',
    format: 'skills',
    label: t('Skills'),
    hint: t('Folders and zips, with the .mcp.json that they need.'),
  },
  {
    id: 'project',
    format: 'project',
    label: t('Project'),
    hint: t('A copy of the whole project with the changes made.'),
  },
  {
    id: 'plugin',
    format: 'plugin',
    label: t('Plugin'),
    hint: t('A Claude Code plugin, with tool names rewritten for it.'),
  },
  {
    id: 'api',
    format: 'api',
    label: t('Messages API'),
    hint: t('System prompt, skills, tool definitions and a runnable loop.'),
  },
  {
    id: 'patch',
    format: 'patch',
    label: t('Patch'),
    hint: t('One commit per change, for git am.'),
    extension: '.patch',
  },
  {
    id: 'results',
    format: 'results',
    label: t('Results'),
    hint: t('Every run, in the migration kit’s format.'),
    extension: '.jsonl',
  },
  {
    id: 'html',
    format: 'report',
    label: t('Report as a page'),
    hint: t('One self-contained HTML file.'),
    extension: '.html',
  },
  { id: 'md', format: 'report', label: t('Report as Markdown'), hint: t('For a pull request.'), extension: '.md' },
  { id: 'xml', format: 'report', label: t('Report as JUnit'), hint: t('XML for a CI server.'), extension: '.xml' },
];
