import { safeStorage } from 'electron';

interface Keychain {
  encrypt(text: string): Buffer;
  decrypt(data: Buffer): string;
}

/** Linux without a keyring falls back to a fixed password, which protects nothing. */
export function findKeychain(): Keychain | undefined {
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return undefined;
  if (!safeStorage.isEncryptionAvailable()) return undefined;
  return { encrypt: (text) => safeStorage.encryptString(text), decrypt: (data) => safeStorage.decryptString(data) };
}
