import { prune } from '../store/prune';
import { searchRuns } from '../store/run-search';
import { countSource, importSource } from '../traffic/import-source';

/** The work that would block the window. Each job takes the store, one argument that can be copied, and a watch. */
export const JOBS = { countSource, importSource, prune, searchRuns };
