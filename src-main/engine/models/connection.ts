import Anthropic from '@anthropic-ai/sdk';
import { LoopfoldError } from '../../core/problem';
import { directFetch } from './direct-fetch';
import type { Endpoint } from './endpoint';

/** A proxy on another machine could not reach a model on this one. */
export function exemptFromProxy(env: NodeJS.ProcessEnv): string {
  const given = (env.no_proxy || env.NO_PROXY || '').trim();
  return given === '*' ? given : [given, 'localhost,127.0.0.1,[::1]'].filter(Boolean).join();
}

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

/** Node's own `fetch` would ignore `HTTPS_PROXY`, in Electron as well. */
function fetchFor(env: NodeJS.ProcessEnv): typeof fetch {
  const [httpProxy, httpsProxy] = [proxyIn(env, 'HTTP_PROXY'), proxyIn(env, 'HTTPS_PROXY')];
  if (!httpProxy && !httpsProxy) return directFetch;
  const noProxy = exemptFromProxy(env);
  const loaded = import('undici').then(({ EnvHttpProxyAgent, fetch }) => ({
    fetch: fetch as unknown as typeof globalThis.fetch,
    // The SDK keeps the time.
    dispatcher: new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, headersTimeout: 0, bodyTimeout: 0 }),
  }));
  return async (url, init) => {
    const { fetch, dispatcher } = await loaded;
    return fetch(url, { ...init, redirect: 'manual', dispatcher } as RequestInit);
  };
}

/** The SDK's client for an endpoint. */
export function connectTo({ url, apiKey, demo, env, stallMs }: Endpoint): Anthropic {
  return new Anthropic({
    apiKey: apiKey ?? 'none',
    authToken: null,
    baseURL: demo ? 'http://scripted.invalid' : url,
    fetch: fetchFor(demo ? {} : env),
    logLevel: 'off',
    openTelemetry: false,
    // Retries are made by the caller, so that their waits can be left out of latency.
    maxRetries: 0,
    timeout: stallMs,
    streamIdleTimeout: stallMs,
  });
}
