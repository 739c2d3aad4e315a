/** For each line: whether it is part of a fenced code block, fences included. */
export function fencedLines(lines: readonly string[]): boolean[] {
  let open: string | null = null;
  return lines.map((line) => {
    const [, fence, rest = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (open === null) {
      if (fence && !rest.includes('`')) open = fence;
      return open !== null;
    }
    if (fence?.startsWith(open) && rest.trim() === '') open = null;
    return true;
  });
}

export interface Section {
  /** Empty for the text before the first heading. */
  title: string;
  /** The heading comes first. */
  lines: string[];
}

/** Splits at headings of at most the given depth. */
export function splitSections(lines: readonly string[], depth: number): Section[] {
  const fenced = fencedLines(lines);
  const heading = new RegExp(`^#{1,${depth}}\\s+(.*\\S)`);
  const sections: Section[] = [{ title: '', lines: [] }];
  lines.forEach((line, index) => {
    const title = fenced[index] ? undefined : heading.exec(line)?.[1];
    if (title) sections.push({ title, lines: [] });
    sections.at(-1)?.lines.push(line);
  });
  return sections;
}

export function trimBlankLines(text: string): string {
  return text.replace(/^(?:[ \t]*\r?\n)+/, '').trimEnd();
}
