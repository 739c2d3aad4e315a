import type { BoundaryLineView, TaskRow } from '../../../api/contract';
import type { FileEdit } from '../../project/tree';
import { escapeMarkup, withNames } from './escape';
import { STYLE } from './html-style';
import type { ReportChange, ReportInput } from './report-input';
import * as wording from './wording';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function element(tag: string, text: string): string {
  return `<${tag}>${escapeMarkup(text)}</${tag}>`;
}

function sentence(text: string): string {
  return withNames(text, escapeMarkup, (name) => element('code', name));
}

function paragraphs(texts: string[]): string {
  return texts.map((text) => `<p>${sentence(text)}</p>`).join('');
}

function badge(word: string): string {
  return `<span class="badge ${escapeMarkup(word.toLowerCase())}">${escapeMarkup(word)}</span>`;
}

function section(title: string, cards: string[]): string {
  if (cards.length === 0) return '';
  return `<section>${element('h2', title)}${cards.map((card) => `\n<div class="card">${card}</div>`).join('')}</section>`;
}

function table({ head, rows }: wording.Table): string {
  const row = (tag: string, cells: string[]): string => `<tr>${cells.map((cell) => element(tag, cell)).join('')}</tr>`;
  return `<table><thead>${row('th', head)}</thead><tbody>${rows.map((cells) => row('td', cells)).join('\n')}</tbody></table>`;
}

function taskCard(task: TaskRow): string {
  const { failure } = task;
  const side = (label: string, text: string): string => `<div><dt>${label}</dt><dd>${element('pre', text)}</dd></div>`;
  return [
    `<h3>${badge(wording.findingOf(task))} ${escapeMarkup(wording.taskName(task))} <span class="muted">${wording.taskScore(task)}</span></h3>`,
    `<p class="muted">${escapeMarkup(task.prompt)}</p>`,
    paragraphs(wording.taskNotes(task)),
    failure ? element('p', `Failed check: ${failure.check}`) : '',
    failure ? `<dl class="pair">${side('Expected', failure.expected)}${side('Got', failure.got)}</dl>` : '',
  ].join('');
}

function boundaryLine(line: BoundaryLineView): string {
  const text = `<strong>${sentence(line.title)}.</strong> ${sentence(wording.boundaryText(line))}`;
  return `<div class="line">${badge(line.status)}<p>${text}</p></div>`;
}

function diff(edit: FileEdit): string {
  const lines = wording
    .diffLines(edit)
    .map((line) => element(line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span', line));
  return `<details>${element('summary', wording.editLabel(edit))}<pre>${lines.join('\n')}</pre></details>`;
}

function changeCard({ title, verdict, boundary, edits }: ReportChange, index: number): string {
  const heading = `<h3>${index + 1}. ${escapeMarkup(title)} ${badge(wording.verdictWord(verdict))}</h3>`;
  return [heading, ...wording.lostFirst(boundary).map(boundaryLine), ...edits.map(diff)].join('\n');
}

export function renderHtml(input: ReportInput): string {
  const { evaluation } = input;
  const title = `Loopfold report: ${input.projectName}`;
  const figures = wording.figuresTable(evaluation);
  const errors = wording.errorLines(evaluation).map((line) => element('li', line));
  const sections = [
    ...wording.taskSections(evaluation).map((part) => section(part.title, part.tasks.map(taskCard))),
    section('Figures', figures ? [table(figures)] : []),
    section('Errors, not counted as failures', errors.length > 0 ? [`<ul>${errors.join('')}</ul>`] : []),
    section('Changes', input.changes.map(changeCard)),
    section('All tasks', evaluation.tasks.length > 0 ? [table(wording.tasksTable(evaluation))] : []),
    section('Run it again', [element('pre', input.rerunCommand)]),
  ];
  const warnings = wording.warnings(evaluation).map((warning) => `<p>${element('strong', warning)}</p>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${element('title', title)}
<style>${STYLE}</style>
</head>
<body><main>
${element('h1', title)}
<p class="muted">${escapeMarkup(wording.provenance(input))}</p>
<section class="card verdict ${evaluation.verdict ?? ''}">
<h2>${sentence(wording.verdictLine(evaluation))}</h2>
${paragraphs(wording.verdictSentences(evaluation))}${warnings.join('')}
</section>
${sections.filter(Boolean).join('\n')}
</main></body>
</html>
`;
}
