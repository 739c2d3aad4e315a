import envPaths from 'env-paths';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { SettingsUpdate, SettingsView } from '../../api/contract';
import { type RunnerName, RUNNERS } from '../../api/model-contract';
import { unique } from '../../core/collections';
import { LIST_PRICES, type Price, type Prices } from '../../core/loop/pricing';
import { LoopfoldError } from '../../core/problem';
import { readStored, writePrivate } from '../stored-json';

export interface Keychain {
  encrypt(text: string): Promise<Buffer>;
  decrypt(data: Buffer): Promise<string>;
}

const MOST_RECENT = 10;

const settingsSchema = z.object({
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'it must be an http or https address' })
    .nullable()
    .default(null),
  model: z.string().nullable().default(null),
  maxCostUsd: z.number().positive().default(5),
  concurrency: z.int().min(1).max(256).default(8),
  recent: z.array(z.string()).default([]),
  /** By project folder. */
  runners: z.record(z.string(), z.enum(RUNNERS)).default({}),
  encryptedKey: z.base64().nullable().default(null),
});

const amount = z.number().min(0).max(1e6);
const pricesSchema = z.object({
  models: z.record(z.string().min(1), z.object({ input: amount, output: amount, cacheRead: amount })).default({}),
});

type Stored = z.output<typeof settingsSchema>;

/** What belongs to the user and not to any project. It is read afresh each time, since other processes share it. */
export class UserSettings {
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  private readonly keychain: Keychain | undefined;
  private enteredKey: string | null = null;
  private storedKey: string | null = null;

  constructor(env: NodeJS.ProcessEnv, keychain?: Keychain) {
    this.home = env.LOOPFOLD_HOME ? resolve(env.LOOPFOLD_HOME) : envPaths('loopfold', { suffix: '' }).config;
    this.env = env;
    this.keychain = keychain;
  }

  /** A keychain that is locked or was reset, like damaged settings, leaves no key. Reading the settings reports those. */
  async unlockKey(): Promise<void> {
    try {
      const { encryptedKey } = this.read();
      this.storedKey = (encryptedKey && (await this.keychain?.decrypt(Buffer.from(encryptedKey, 'base64')))) || null;
    } catch {
      this.storedKey = null;
    }
  }

  /** A key entered in this session comes first, so that a wrong one in the environment can be corrected. */
  apiKey(): string | null {
    return this.enteredKey || this.env.ANTHROPIC_API_KEY?.trim() || this.storedKey;
  }

  view(): SettingsView {
    const { encryptedKey: _key, baseUrl, runners: _runners, ...rest } = this.read();
    const isStored = this.storedKey !== null;
    const fromEnvironment = this.env.ANTHROPIC_BASE_URL?.trim();
    const usual = this.env.ANTHROPIC_API_KEY?.trim() ? 'environment' : isStored ? 'keychain' : 'none';
    return {
      ...rest,
      key: this.enteredKey ? (isStored ? 'keychain' : 'until-quit') : usual,
      hasKeychain: this.keychain !== undefined,
      baseUrl: fromEnvironment || baseUrl,
      baseUrlFromEnvironment: Boolean(fromEnvironment),
      models: [...this.prices().keys()],
    };
  }

  async update({ apiKey, ...changes }: SettingsUpdate): Promise<void> {
    const key = apiKey?.trim() || null;
    const given = Object.entries(changes).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, typeof value === 'string' ? value.trim() || null : value]],
    );
    const encryptedKey = (key && (await this.keychain?.encrypt(key))?.toString('base64')) ?? null;
    this.write({ ...(Object.fromEntries(given) as Partial<Stored>), ...(apiKey !== undefined && { encryptedKey }) });
    if (apiKey !== undefined) [this.enteredKey, this.storedKey] = [key, encryptedKey && key];
  }

  /** The user's own prices, which replace list prices. */
  ownPrices(): Prices {
    return new Map(Object.entries(readStored(join(this.home, 'prices.json'), pricesSchema).models));
  }

  prices(): Prices {
    return new Map([...LIST_PRICES, ...this.ownPrices()]);
  }

  /** Null forgets the user's own price. */
  setPrice(model: string, price: Price | null): void {
    const own = new Map(this.ownPrices());
    if (price) own.set(model, price);
    else own.delete(model);
    const { data } = pricesSchema.safeParse({ models: Object.fromEntries(own) });
    if (data) return writePrivate(join(this.home, 'prices.json'), data);
    throw new LoopfoldError({
      code: 'bad-price',
      message: 'A price needs the name of a model, and amounts from 0 to 1,000,000.',
      nextStep: 'Give dollars per million tokens, such as 3 for input and 15 for output.',
    });
  }

  runnerFor(dir: string): RunnerName {
    return this.read().runners[dir] ?? 'built-in';
  }

  chooseRunner(dir: string, name: RunnerName): void {
    this.write({ runners: { ...this.read().runners, [dir]: name } });
  }

  remember(dir: string): void {
    this.write({ recent: unique([dir, ...this.read().recent]).slice(0, MOST_RECENT) });
  }

  private read(): Stored {
    return readStored(join(this.home, 'settings.json'), settingsSchema);
  }

  private write(changes: Partial<Stored>): void {
    const { data, error } = settingsSchema.safeParse({ ...this.read(), ...changes });
    if (data) return writePrivate(join(this.home, 'settings.json'), data);
    const [issue] = error.issues;
    const message = `The setting ${issue?.path.join('.')} is invalid: ${issue?.message}.`;
    throw new LoopfoldError({ code: 'bad-setting', message, nextStep: 'Correct it, then save again.' });
  }
}
