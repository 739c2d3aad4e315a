import { join } from 'node:path';
import { z } from 'zod';
import { digest } from '../digest';
import { readStored, writePrivate } from '../stored-json';

const marks = z.object({ disposable: z.boolean(), readOnlyTools: z.array(z.string()) });

const recordSchema = z.object({
  /** By the fingerprint of the server's entry, so that a changed command is asked about again. */
  trusted: z.record(z.string(), marks).default({}),
  /** The values that the stored plan masks, by variable. */
  secrets: z.record(z.string(), z.string()).default({}),
});

export type TrustMarks = z.output<typeof marks>;
type Content = z.output<typeof recordSchema>;

/** What the user has decided about one project. It is kept in their own folder, where no project can forge it. */
export class ProjectRecord {
  private readonly file: string;
  private readonly dir: string;

  constructor(home: string, dir: string) {
    this.file = join(home, 'projects', `${digest(dir)}.json`);
    this.dir = dir;
  }

  read(): Content {
    return readStored(this.file, recordSchema);
  }

  update(change: (content: Content) => void): void {
    const content = this.read();
    change(content);
    writePrivate(this.file, { dir: this.dir, ...content });
  }
}
