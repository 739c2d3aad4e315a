import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const RENDERER = join(import.meta.dirname, '..');
const files = readdirSync(RENDERER, { recursive: true, encoding: 'utf8' });
const read = (path: string) => readFileSync(join(RENDERER, path), 'utf8');

const chinese: Record<string, string> = Object.assign(
  {},
  ...files.filter((path) => path.endsWith('zh.json')).map((path) => JSON.parse(read(path))),
);
const calls = files
  .filter((path) => /(?<!\.test|i18n)\.tsx?$/.test(path))
  .flatMap((path) =>
    [...read(path).matchAll(/(?<![\w.])t\(\s*(?:(['"])((?:\\.|(?!\1).)*)\1(?=\s*[,)]))?/g)].map(([, , literal]) => ({
      path,
      english: literal?.replaceAll('\\n', '\n').replace(/\\(.)/g, '$1'),
    })),
  );

const placeholders = (text: string) => [...new Set(text.match(/{{.*?}}/g))].toSorted().join();

test('every text is a plain literal, so that it can be found', () => {
  expect(calls.length).toBeGreaterThan(500);
  expect(calls.filter(({ english }) => english === undefined)).toEqual([]);
});

test('every text has a Chinese translation', () => {
  expect(calls.filter(({ english }) => english && !chinese[english])).toEqual([]);
});

test('every translation has the placeholders of its English', () => {
  expect(Object.entries(chinese).filter(([english, text]) => placeholders(english) !== placeholders(text))).toEqual([]);
});
