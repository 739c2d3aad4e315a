// The tools and the HTTP calls behind them. This file is data: rename, regroup and tighten as you see fit.
import type { Catalogue } from './types.ts';

export const catalogue: Catalogue = { name: '', prefix: '', tools: [], operations: {} };
