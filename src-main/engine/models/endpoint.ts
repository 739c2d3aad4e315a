import type { FigureSource, RunnerName } from '../../api/contract';
import { LoopfoldError, type Problem } from '../../core/problem';
import type { Workspace } from '../workspace/workspace';

const STALL_SECONDS = 120;
export const ANTHROPIC_URL = 'https://api.anthropic.com';

export interface Endpoint {
  /** Part of every run's key. */
  url: string;
  apiKey: string | null;
  demo: boolean;
  /** Names the corporate proxy, if any. */
  env: NodeJS.ProcessEnv;
  /** How long it may stay silent. */
  stallMs: number;
}

export const NO_KEY: Problem = {
  code: 'no-key',
  message:
    'Running needs an API key, and none is set. Without one, the scripted demo model plays only the sample’s tasks.',
  nextStep:
    'Set ANTHROPIC_API_KEY, or enter a key in the window’s Settings. For another endpoint, also set ANTHROPIC_BASE_URL.',
};

export function endpointOf({ user, isSample }: Pick<Workspace, 'user' | 'isSample'>): Endpoint {
  const { env } = user;
  const apiKey = user.apiKey();
  const demo = apiKey === null && isSample;
  const url = demo ? 'scripted-demo' : (user.view().baseUrl ?? ANTHROPIC_URL).replace(/\/+$/, '');
  const stallSeconds = Number(env.LOOPFOLD_STALL_SECONDS);
  return {
    url,
    apiKey,
    demo,
    env,
    stallMs: Math.ceil(1000 * (stallSeconds > 0 ? Math.min(stallSeconds, 86_400) : STALL_SECONDS)),
  };
}

export function requireKey({ apiKey, url }: Endpoint): void {
  if (apiKey === null) throw new LoopfoldError(NO_KEY);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new LoopfoldError({
      code: 'bad-endpoint',
      message: `The endpoint "${url}" is not an http or https address.`,
      nextStep: 'Correct ANTHROPIC_BASE_URL.',
    });
  }
  // A header error would quote the key.
  if (!/^[\x21-\x7e]+$/.test(apiKey)) {
    throw new LoopfoldError({
      code: 'bad-key',
      message: 'The API key holds a space or a character that no key has.',
      nextStep: 'Copy the key again.',
    });
  }
}

export function sourceOf(endpoint: Endpoint, model: string, runner: RunnerName = 'built-in'): FigureSource {
  return { model, runner, demo: endpoint.demo };
}

export function withoutKey(text: string, { apiKey }: Pick<Endpoint, 'apiKey'>): string {
  // A stand-in such as "x" or "test", for a local endpoint, is no secret and would match ordinary text.
  return apiKey !== null && apiKey.length >= 12 ? text.replaceAll(apiKey, '[API key]') : text;
}
