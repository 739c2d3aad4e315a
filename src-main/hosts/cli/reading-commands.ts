import type { Command } from 'commander';
import type { Manifest, ManifestPreview } from '../../api/contract';
import { dollars } from '../../api/format';
import type { Engine } from '../../engine/engine';
import { command, type Consent, type Host } from './host';
import { type Line, table } from './terminal';

function previewLines({ text, prompts, diagnostics }: ManifestPreview): Line[] {
  return [
    ...text.trimEnd().split(/\r?\n/),
    '',
    ...table(prompts.map(({ agent, path, line, text: opening }) => [agent, `${path}:${line}`, opening])),
    ...diagnostics.map(
      ({ severity, line, message, nextStep }) => `  ${severity}: line ${line}: ${message} ${nextStep}`,
    ),
  ];
}

export function addReadingCommands(program: Command, host: Host): void {
  const { terminal } = host;

  async function draftWithModel(engine: Engine, { yes }: Consent): Promise<Manifest> {
    const { model, costUsd, maxCostUsd } = await engine.estimateManifestDraft();
    terminal.tell(
      `This sends the project’s code to ${model}. Estimated cost: ${dollars(costUsd)}, capped at ${dollars(maxCostUsd)}.`,
    );
    await host.confirm(yes, 'Ask the model?', '--yes', 'not-confirmed');
    return engine.draftManifest();
  }

  command(
    program,
    'manifest <dir>',
    'Show loopfold.yaml, or draft one for any other orchestrator',
    'manifest . --write',
  )
    .option('--draft', 'have the model draft it from the code')
    .option('--write', 'save it as loopfold.yaml')
    .action(async (dir: string, options: Consent & { draft?: boolean; write?: boolean }) => {
      const engine = await host.open(dir);
      if (options.draft && options.write && (await engine.getLoadReport()).hasManifest)
        await host.confirm(
          options.yes,
          'Replace the agents in loopfold.yaml with the draft?',
          '--yes',
          'not-confirmed',
        );
      const manifest = options.draft ? await draftWithModel(engine, options) : (await engine.startManifest()).manifest;
      const preview = await engine.previewManifest(manifest);
      if (options.write) await engine.saveManifest(manifest);
      const next = options.write
        ? `Saved as loopfold.yaml. Check each file and line, then run \`loopfold inspect ${dir}\`.`
        : 'Nothing was saved. Pass --write to save it, then correct it in your editor.';
      terminal.result({ manifest, ...preview, written: Boolean(options.write) }, () => [
        ...previewLines(preview),
        '',
        next,
      ]);
    });
}
