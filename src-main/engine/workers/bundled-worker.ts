/// <reference types="electron-vite/node" />
import path from './worker?modulePath';

export const WORKER_PATH = path;
