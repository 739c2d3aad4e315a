import Anthropic from '@anthropic-ai/sdk';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { LoopfoldError } from '../../core/problem';
import type { Endpoint } from './endpoint';

/** A proxy on another machine could not reach a model on this one. */
const THIS_MACHINE = 'localhost,127.0.0.1,[::1]';

function proxyIn(env: NodeJS.ProcessEnv, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || '').trim();
  const url = value === '' || value.includes('://') ? value : `http://${value}`;
  if (url === '' || (/^(https?|socks5?):/i.test(url) && URL.canParse(url))) return url;
  // The value is not quoted, since it may hold a password.
  throw new LoopfoldError({
    code: 'bad-proxy',
    message: `${name} is not the address of a proxy.`,
    nextStep: 'Write it as http://host:port, or unset it.',
  });
}

/** The SDK's client for an endpoint. Node's own `fetch` would ignore `HTTPS_PROXY`, in Electron as well. */
export function connectTo({ url, apiKey, demo, env, stallMs }: Endpoint): Anthropic {
  const exempt = (env.no_proxy || env.NO_PROXY || '').trim();
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: demo ? '' : proxyIn(env, 'HTTP_PROXY'),
    httpsProxy: demo ? '' : proxyIn(env, 'HTTPS_PROXY'),
    noProxy: exempt === '*' ? exempt : `${exempt},${THIS_MACHINE}`,
    // The SDK keeps the time.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return new Anthropic({
    apiKey: apiKey ?? 'none',
    authToken: null,
    baseURL: demo ? 'http://scripted.invalid' : url,
    fetch: fetch as unknown as typeof globalThis.fetch,
    fetchOptions: { dispatcher } as object,
    logLevel: 'off',
    openTelemetry: false,
    // Retries are made by the caller, so that their waits can be left out of latency.
    maxRetries: 0,
    timeout: stallMs,
    streamIdleTimeout: stallMs,
  });
}
