import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyOf, SAMPLE } from '../testing/folders';
import { agentFile, call, openEngine, openingOf, resultsOf, systemOf, tasksFile, toolsOf } from '../testing/harness';
import { recordTrial } from './trial-record';

const desk = (...names) => ({
  '.claude/settings.json': '{"agent": "desk"}',
  '.claude/agents/desk.md': agentFile('desk', 'tools: Agent, Skill', 'You are the desk.'),
  ...Object.fromEntries(
    names.map((name) => [`.claude/agents/${name}.md`, agentFile(name, 'tools: Read', `Only ${name} knows.`)]),
  ),
  '.loopfold/tasks.yaml': tasksFile(
    ...names.filter((name) => name !== 'idle').map((id) => ({ id, turns: id, checks: { answer_contains: 'right' } })),
  ),
});

/** Asks the subagent that the request names where there is one, and otherwise answers as `alone` does. */
const model =
  (alone = (_name, _request) => 'right') =>
  (request) => {
    if (!systemOf(request).includes('You are the desk'))
      return systemOf(request).includes('Called as a tool')
        ? '{"conclusion":"right","evidence":[],"actions":[],"caveats":[]}'
        : 'right';
    if (resultsOf(request).length > 0) return 'right';
    const name = openingOf(request).trim().split(/\s/).at(-1);
    const canAsk =
      toolsOf(request).includes('Agent') &&
      JSON.stringify(request.tools.find((tool) => tool.name === 'Agent')).includes(`Handles ${name} work`);
    return canAsk ? [call('Agent', { subagent_type: name, prompt: name, description: name })] : alone(name, request);
  };

const planOf = async (engine) => (await engine.getProject()).steps.slice(1).map(({ id }) => id);
const outcomes = ({ entries }) => Object.fromEntries(entries.map(({ title, outcome }) => [title, outcome]));

describe('Autopilot', () => {
  it('takes the sample to a single loop, apart from the subagent that reads long logs', async () => {
    const dir = copyOf(SAMPLE);
    const { engine } = await openEngine(dir);
    const state = await engine.runAutopilot({ maxCostUsd: 1000, concurrency: 16 });
    const audit = await engine.getAudit();
    expect([audit.agents.map(({ name }) => name), audit.suggestions]).toEqual([['diagnostics'], []]);
    expect(state.final.verdict).toBe('holds');
    expect(state.final.after.modelCalls).toBeLessThan(state.final.before.modelCalls);
    expect(readFileSync(state.report, 'utf8')).toContain('Fold returns');
    expect(existsSync(join(dir, '.claude/agents/returns.md'))).toBe(true);
    const { forecast, measured } = await engine.getForecast('fold-account');
    expect(forecast.calls).toBe(1);
    expect(measured.calls).toBeGreaterThanOrEqual(1);
  }, 400_000);

  it('takes out a fold that is worse, records why the subagent stays, and sets aside what no task reaches', async () => {
    const { engine } = await openEngine(desk('easy', 'hard', 'idle'), {
      reply: model((name) => (name === 'hard' ? 'wrong' : 'right')),
    });
    const state = await engine.runAutopilot({});
    expect(outcomes(state)).toEqual({
      'Fold easy': 'holds',
      'Fold hard': 'stays',
      'Call hard as a tool': 'holds',
      'Fold idle': 'set-aside',
    });
    const { steps } = await engine.getProject();
    expect(steps.find(({ id }) => id === 'keep-hard').change).toMatchObject({
      reason: 'tool-confusion',
      evidence: expect.stringMatching(/hard fell from (\d+)\/\1 to 0/),
    });
    expect((await planOf(engine)).toSorted()).toEqual(['call-hard-as-a-tool', 'fold-easy', 'keep-hard']);
    expect(state.final.verdict).toBe('holds');
  });

  it('keeps a worse fold that holds once the boundary report’s rule is written', async () => {
    const files = desk('reader');
    files['.claude/agents/desk.md'] = agentFile('desk', 'tools: Agent, Skill, Write', 'You are the desk.');
    const alone = (_, request) => (resultsOf(request).length === 0 ? [call('Skill', { skill: 'reader' })] : 'wrong');
    const reply = (request) =>
      JSON.stringify(request).includes('Only reader knows') && resultsOf(request).length > 0
        ? JSON.stringify(request).includes(rule)
          ? 'right'
          : 'wrong'
        : model(alone)(request);
    const { engine } = await openEngine(files, { reply });
    const rule = (await engine.previewChange({ kind: 'fold', agent: 'reader' })).boundary
      .find((line) => line.status === 'lost' && line.rule)
      .rule.text.slice(0, 30);
    expect(outcomes(await engine.runAutopilot({}))).toEqual({ 'Fold reader': 'mended' });
    expect(await planOf(engine)).toEqual(['fold-reader', expect.stringMatching(/^write-the-rule/)]);
  });

  it('stays under one cap over all its checks, leaves nothing unjudged, and resumes without paying again', async () => {
    const usage = { input_tokens: 100, output_tokens: 300 };
    const reply = (request) => {
      const content = model()(request);
      return { content: typeof content === 'string' ? [{ type: 'text', text: content }] : content, usage };
    };
    const whole = await (await openEngine(desk('a', 'b'), { reply })).engine.runAutopilot({ concurrency: 1 });
    const { engine } = await openEngine(desk('a', 'b'), { reply });
    const cap = 0.8 * whole.spentUsd;
    const first = await engine.runAutopilot({ maxCostUsd: cap, concurrency: 1 });
    expect([first.stopped, first.final, first.spentUsd <= cap]).toEqual(['cap', null, true]);
    expect((await engine.getProject()).steps.slice(1).every(({ verdict }) => verdict === 'holds')).toBe(true);
    const second = await engine.runAutopilot({ concurrency: 1 });
    expect(second.final.verdict).toBe('holds');
    expect(first.spentUsd + second.spentUsd).toBeLessThan(1.1 * whole.spentUsd);
  });

  it('takes the change on trial out again when it is stopped', async () => {
    const { engine } = await openEngine(desk('a'), { reply: model(() => (void engine.stopAutopilot(), 'right')) });
    expect((await engine.runAutopilot({})).stopped).toBe('cancelled');
    expect(await planOf(engine)).toEqual([]);
  });

  it('does not build on a change that a kill left on trial', async () => {
    const { engine, dir } = await openEngine(desk('a'), { reply: model(() => 'wrong') });
    recordTrial(dir, [(await engine.addChange({ kind: 'fold', agent: 'a' })).variant]);
    expect(outcomes(await engine.runAutopilot({}))).toMatchObject({ 'Fold a': 'stays' });
  });

  it('refuses to build on the user’s own change when that is worse, and leaves it', async () => {
    const { engine } = await openEngine(desk('a', 'b'), { reply: model(() => 'wrong') });
    await engine.addChange({ kind: 'fold', agent: 'a' });
    await expect(engine.runAutopilot({})).rejects.toMatchObject({ problem: { code: 'plan-does-not-hold' } });
    expect(await planOf(engine)).toEqual(['fold-a']);
  });
});
