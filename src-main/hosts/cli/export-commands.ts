import { type Command, Option } from 'commander';
import type { ApplyResult, ExportFormat } from '../../api/contract';
import { plural } from '../../core/text';
import { command, type Consent, type Host } from './host';
import { diffOf, editsAsJson } from './printing';
import type { Line } from './terminal';

const FORMATS: ExportFormat[] = ['project', 'skills', 'plugin', 'api', 'patch', 'report', 'results'];

function fileLines(heading: string, { files }: ApplyResult): Line[] {
  return [`${heading} ${plural(files.length, 'file')}:`, ...files.map((path) => `  ${path}`)];
}

export function addExportCommands(program: Command, host: Host): void {
  const { terminal } = host;

  command(
    program,
    'export <dir>',
    'Write a variant, or its evidence, outside the project',
    'export . --format skills --out ../skills',
  )
    .addOption(
      new Option('--format <format>', 'a report is HTML, Markdown or JUnit, by the extension .html, .md or .xml')
        .choices(FORMATS)
        .makeOptionMandatory(),
    )
    .requiredOption('--out <path>', 'where to write it')
    .option('--variant <id>', 'the variant to export (default: the newest)')
    .action(
      async (
        dir: string,
        { format, out, variant, trust }: Consent & { format: ExportFormat; out: string; variant?: string },
      ) => {
        const engine = await host.open(dir);
        if (format === 'api' && (trust || terminal.canAsk))
          await host.obtainTrust(
            (await engine.listServers()).filter(({ trusted }) => !trusted),
            { trust },
          );
        const result = await engine.exportVariant({ format, out, variant });
        terminal.tell(...result.notes);
        terminal.result(result, () => [
          `Exported ${result.variant} as ${format}: ${plural(result.files.length, 'file')} at ${result.out}`,
        ]);
      },
    );

  command(program, 'apply <dir>', 'Write the plan’s changes to the folder', 'apply . --yes').action(
    async (dir: string, { yes }: Consent) => {
      const engine = await host.open(dir);
      const { edits, warnings, fingerprint } = await engine.previewApply();
      terminal.tell(...edits.map(diffOf), ...warnings.map((warning): Line => [['unclear', 'Warning: '], warning]));
      await host.confirm(yes, `Write ${plural(edits.length, 'file')}?`, '--yes', 'not-confirmed');
      const result = await engine.apply(fingerprint);
      terminal.result({ ...result, edits: editsAsJson(edits), warnings }, () => [
        ...fileLines('Applied the plan to', result),
        `Take it back with \`loopfold undo ${dir}\`.`,
      ]);
    },
  );

  command(program, 'undo <dir>', 'Take back the last apply', 'undo .').action(async (dir: string) => {
    const result = await (await host.open(dir)).undoApply();
    terminal.result(result, () => [...fileLines('Restored', result), ...result.notes]);
  });
}
