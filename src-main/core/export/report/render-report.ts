import { renderHtml } from './html';
import { renderJunit } from './junit';
import { renderMarkdown } from './markdown';
import type { ReportInput } from './report-input';

export type { ReportInput };

const RENDERERS = { html: renderHtml, markdown: renderMarkdown, junit: renderJunit };

export type ReportFormat = keyof typeof RENDERERS;

export function renderReport(format: ReportFormat, input: ReportInput): string {
  return RENDERERS[format](input);
}
