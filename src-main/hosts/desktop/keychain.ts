import { safeStorage } from 'electron';
import type { Keychain } from '../../engine/settings/user-settings';

/** Linux without a keyring falls back to a fixed password, which protects nothing. Chromium tags such data `v10`. */
async function usesFixedPassword(): Promise<boolean> {
  return (
    process.platform === 'linux' && (await safeStorage.encryptStringAsync('probe')).toString('latin1', 0, 3) === 'v10'
  );
}

export async function findKeychain(): Promise<Keychain | undefined> {
  // The runtime from conda-forge is older than these methods.
  if (!Reflect.has(safeStorage, 'encryptStringAsync')) return undefined;
  if (!(await safeStorage.isAsyncEncryptionAvailable()) || (await usesFixedPassword())) return undefined;
  return {
    encrypt: (text) => safeStorage.encryptStringAsync(text),
    decrypt: async (data) => (await safeStorage.decryptStringAsync(data)).result,
  };
}
