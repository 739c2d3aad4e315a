import { createInstance } from 'i18next';

/** Each feature keeps its own translations, keyed by the English text. */
const CHINESE = import.meta.glob<Record<string, string>>('../*/zh.json', { eager: true, import: 'default' });

export const language = /^zh\b/i.test(globalThis.navigator?.language ?? '') ? 'zh-CN' : 'en';

const i18n = createInstance({
  lng: language,
  resources: { 'zh-CN': { translation: Object.assign({}, ...Object.values(CHINESE)) as Record<string, string> } },
  fallbackLng: false,
  keySeparator: false,
  nsSeparator: false,
  initAsync: false,
  // React keeps text as text, and a value must never be read as a further key.
  interpolation: { escapeValue: false, skipOnVariables: true },
});
void i18n.init();

/** `t('Open {{name}}', { name })`. With `count`, `defaultValue_one` gives the English singular. */
export function t(english: string, values?: Record<string, unknown>): string {
  return i18n.t(english, { ...values, defaultValue: english });
}
