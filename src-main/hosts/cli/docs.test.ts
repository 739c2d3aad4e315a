import { Ajv } from 'ajv';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { SCHEMAS } from '../../../scripts/schemas';
import { ROOT, SAMPLE, tempFolder } from '../../engine/testing/folders';
import { openCli } from './testing/cli';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const blocks = (path, language) =>
  [...read(path).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, block]) => block);
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

describe('the docs', () => {
  it('give a guide whose commands run as written', async () => {
    const { env } = await openCli();
    const cwd = join(tempFolder(), 'support-desk');
    cpSync(SAMPLE, cwd, { recursive: true });
    const lines = blocks('docs/guide.md', 'sh').flatMap((block) => block.trim().split('\n'));
    for (const line of lines) {
      const command = line
        .replace(/\s*#.*/, '')
        .replace('loopfold', `"${process.execPath}" "${join(ROOT, 'out/main/cli.js')}"`);
      const { status, stderr } = spawnSync(command, { cwd, env, shell: true, encoding: 'utf8' });
      expect(status, `${line}\n${stderr}`).toBe(Number(/exits with (\d)/.exec(line)?.[1] ?? 0));
    }
    expect(readdirSync(dirname(cwd)).toSorted()).toEqual(['migration.patch', 'report.html', 'skills', 'support-desk']);
  }, 600_000);

  it('name every command', async () => {
    const { stdout } = await (await openCli()).run('--help');
    const names = [...stdout.split('Commands:')[1].matchAll(/^ {2}([a-z-]+) /gm)].map(([, name]) => name);
    expect(names.filter((name) => !new RegExp(`\`${name}[ \`]`).test(read('docs/cli.md')))).toEqual([]);
  });

  it('link only to pages and headings that exist', () => {
    const anchors = (path) =>
      [...read(path).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = PAGES.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(join(ROOT, target)) && (!anchor || anchors(target).includes(anchor)) ? [] : `${page} ${link}`;
      }),
    );
    expect(broken).toEqual([]);
  });

  it.each([
    ['tasks', [read('resources/samples/support-desk/.loopfold/tasks.yaml'), ...blocks('docs/tasks.md', 'yaml')]],
    ['settings', blocks('docs/loop.md', 'json').slice(0, 1)],
    ['manifest', blocks('docs/projects.md', 'yaml').slice(0, 1)],
  ])('hold a current schema for %s, which accepts the examples and refuses a misspelt key', (name, examples) => {
    const schema = JSON.parse(read(`docs/schemas/${name}.json`));
    expect(schema).toEqual(SCHEMAS[name]);
    const validate = new Ajv({ strict: false }).compile(schema);
    for (const example of examples) expect(validate(parse(example)) || validate.errors).toBe(true);
    expect(validate({ ...parse(examples[0]), verison: 1 })).toBe(false);
  });
});
