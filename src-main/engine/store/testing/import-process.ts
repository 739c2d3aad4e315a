// An import in a process of its own, for tests that kill or confine it. Arguments: project, traffic, and a user id to take.
import { toProblem } from '../../../core/problem';
import { importTraffic } from '../../traffic/import';
import { importSource } from '../../traffic/import-source';
import { findSources } from '../../traffic/sources';
import { Watch } from '../../workers/watch';
import { StoreFile } from '../store-file';

const [dir, logs, user] = process.argv.slice(2);
const store = new StoreFile(dir);
try {
  if (user) {
    // Root may write anywhere. Another user may not read the checkout, so everything is loaded first, in this thread.
    await import('libsql');
    process.setuid(Number(user));
    for (const source of (await findSources([logs])).sources)
      importSource(store, { source, apiKey: null, places: [] }, new Watch());
  } else {
    const onProgress = ({ bytesDone, tokens }) => (bytesDone > 0 || tokens) && console.error('storing');
    await importTraffic(store, { paths: [logs], apiKey: null, signals: [], onProgress });
  }
  console.log('{}');
} catch (error) {
  console.log(JSON.stringify(toProblem(error)));
}
