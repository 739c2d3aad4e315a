import type { ExportFormat } from '../../src-main/api/contract';

export interface FormatChoice {
  id: string;
  format: ExportFormat;
  label: string;
  hint: string;
  /** For a format that is one file. A report's extension chooses its kind. */
  extension?: string;
}

export const FORMATS: FormatChoice[] = [
  { id: 'skills', format: 'skills', label: 'Skills', hint: 'Folders and zips, with the .mcp.json that they need.' },
  { id: 'project', format: 'project', label: 'Project', hint: 'A copy of the whole project with the changes made.' },
  { id: 'plugin', format: 'plugin', label: 'Plugin', hint: 'A Claude Code plugin, with tool names rewritten for it.' },
  {
    id: 'api',
    format: 'api',
    label: 'Messages API',
    hint: 'System prompt, skills, tool definitions and a runnable loop.',
  },
  { id: 'patch', format: 'patch', label: 'Patch', hint: 'One commit per change, for git am.', extension: '.patch' },
  {
    id: 'results',
    format: 'results',
    label: 'Results',
    hint: 'Every run, in the migration kit’s format.',
    extension: '.jsonl',
  },
  {
    id: 'html',
    format: 'report',
    label: 'Report as a page',
    hint: 'One self-contained HTML file.',
    extension: '.html',
  },
  { id: 'md', format: 'report', label: 'Report as Markdown', hint: 'For a pull request.', extension: '.md' },
  { id: 'xml', format: 'report', label: 'Report as JUnit', hint: 'XML for a CI server.', extension: '.xml' },
];
