import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

// These install from the registry and take minutes, so `npm test` leaves them out.
export default defineConfig(base, {
  testDir: '.',
  testMatch: '*.check.ts',
  outputDir: '../../test-results',
  timeout: 900_000,
});
