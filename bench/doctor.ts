import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createEngine } from '../src-main/engine/engine';

const SIZES = [500, 1250, 2500, 5000];
/** One skill in this many is a copy of the one before, and one has a rival's description. */
const FAULT_EVERY = 50;

/** The same words for the same seed, a few of them common and most of them rare, as in real prose. */
function words(seed: number, count: number): string {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return Array.from({ length: count }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const rank = Math.floor(20_000 ** (state / 2 ** 32));
    return `w${rank.toString(26).replace(/\d/g, (digit) => 'qrtuvwxyzj'.charAt(Number(digit)))}`;
  }).join(' ');
}

function libraryOf(size: number): Record<string, string> {
  const places = Array.from({ length: size }, (_, index) => index);
  const files = places.flatMap((index) => {
    const folder = `.claude/skills/skill-${index}`;
    const body = index % FAULT_EVERY === 1 ? index - 1 : index;
    const description = index % FAULT_EVERY === 11 ? index - 1 : index;
    const steps = places.slice(0, 40).map((step) => `${step + 1}. ${words(1e6 + body * 40 + step, 12)}.`);
    return [
      [
        `${folder}/SKILL.md`,
        `---\nname: skill-${index}\ndescription: Use when ${words(description, 25)}.\n---\n\n${steps.join('\n')}\n`,
      ],
      [`${folder}/evals/triggers.json`, JSON.stringify([{ query: words(index, 6), should_trigger: true }])],
    ];
  });
  return Object.fromEntries([
    ...files,
    ['CODEOWNERS', places.map((index) => `/.claude/skills/skill-${index}/ @team-${index % 20}\n`).join('')],
    ['CLAUDE.md', places.map((index) => `- Never ${words(2e6 + index, 9)}.\n`).join('')],
  ]) as Record<string, string>;
}

async function cpuMs<Result>(work: () => Promise<Result>): Promise<[number, Result]> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [Math.round((user + system) / 1000), result];
}

async function measure(size: number, scratch: string): Promise<object> {
  for (const [path, text] of Object.entries(libraryOf(size))) {
    mkdirSync(dirname(join(scratch, 'project', path)), { recursive: true });
    writeFileSync(join(scratch, 'project', path), text);
  }
  const engine = createEngine({
    events: { changed() {}, progress() {}, activity() {} },
    env: { LOOPFOLD_HOME: join(scratch, 'home') },
    resourcesDir: join(import.meta.dirname, '../resources'),
  });
  const [read] = await cpuMs(() => engine.loadProject(join(scratch, 'project')));
  const [first, { findings }] = await cpuMs(() => engine.getLibrary());
  const [again] = await cpuMs(() => engine.getLibrary());
  const [merge] = await cpuMs(() => engine.previewLibraryAction({ kind: 'merge', skills: ['skill-0', 'skill-1'] }));
  await engine.close();
  const found = (kind: string): string =>
    `${findings.filter((finding) => finding.kind === kind).length}/${size / FAULT_EVERY}`;
  return {
    Skills: size,
    'Read, CPU ms': read,
    'Examine, CPU ms': first,
    'Again, CPU ms': again,
    'Preview a merge, CPU ms': merge,
    'Copies found': found('duplicate'),
    'Rivals found': found('competing'),
  };
}

/** `doctor` on libraries in which every skill has an owner rule, a trigger set and a rule in the system prompt. */
export async function benchDoctor(): Promise<void> {
  const rows: object[] = [];
  for (const size of SIZES) {
    const scratch = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
    rows.push(await measure(size, scratch).finally(() => rmSync(scratch, { recursive: true, force: true })));
  }
  console.table(rows);
}
