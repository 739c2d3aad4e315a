/// <reference types="electron-vite/node" />
// oxlint-disable-next-line import/default -- the bundler builds the module apart, and gives its path.
import path from './worker?modulePath';

export const WORKER_PATH = path;
