import { expect, it } from 'vitest';
import { projectOf } from '../changes/testing/projects';
import { entryUnder, serverFiles } from './local-files';

const codeIn = (root: string) => ({
  [`${root}shop/__main__.py`]: 'from shop.tools import run\n',
  [`${root}shop/server.py`]: 'from . import tools\n',
  [`${root}shop/tools.py`]: 'import os, common.money\n',
  [`${root}shop/data/prices.csv`]: 'a,1\n',
  [`${root}common/__init__.py`]: '',
  [`${root}common/money.py`]: '',
});
const PYPROJECT = '[project.scripts]\nshop-mcp = "shop.server:main"\n';

it.each([
  ['', { command: 'python', args: ['-m', 'shop'] }],
  ['', { command: 'python3', args: ['-um', 'shop.server'] }],
  ['', { command: 'sh', args: ['-c', 'exec python -m shop'] }],
  ['src/', { command: 'uv', args: ['run', 'shop-mcp'] }],
  ['src/', { command: 'uvicorn', args: ['shop.server:app'] }],
  ['lib/', { command: 'python', args: ['-m', 'shop'], env: { PYTHONPATH: 'lib' } }],
])('carries the Python package in "%s" for %j', (root, entry) => {
  const project = projectOf(codeIn(root), {
    '.mcp.json': JSON.stringify({ mcpServers: { shop: entry } }),
    'pyproject.toml': PYPROJECT,
    'other/unrelated.py': '',
  });
  expect(serverFiles(project, project.servers).sort()).toEqual([...Object.keys(codeIn(root)), 'pyproject.toml'].sort());
  expect(entryUnder(project, project.servers[0]!, '${CLAUDE_PLUGIN_ROOT}/files/').env).toEqual({
    PYTHONPATH: `\${CLAUDE_PLUGIN_ROOT}/files/${root}`.slice(0, -1),
  });
});

it('leaves an installed module alone', () => {
  const entry = { command: 'python', args: ['-m', 'mcp_server_time'] };
  const project = projectOf(codeIn(''), { '.mcp.json': JSON.stringify({ mcpServers: { time: entry } }) });
  expect(serverFiles(project, project.servers)).toEqual([]);
  expect(entryUnder(project, project.servers[0]!, './')).toEqual(entry);
});
