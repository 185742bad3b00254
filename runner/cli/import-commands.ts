import type { Command } from 'commander';
import { command } from './command.ts';
import { formats } from './import-formats.ts';

export function declareImport(millrace: Command): void {
  const importing = command(
    millrace,
    'import',
    'Turn work from another product into a project. No file is overwritten.',
    'millrace import mule orders.xml --out orders',
  );
  for (const [name, format] of Object.entries(formats)) {
    const declared = command(importing, name, format.description, format.example)
      .argument('<files...>', 'the files to read, or folders that hold them')
      .requiredOption('--out <folder>', 'where to write the project')
      .option('--json', 'write the summary as JSON')
      .action(async (paths, flags) => (await import('./import.ts')).importFiles(format, paths, flags));
    for (const [flag, description] of Object.entries(format.flags ?? {})) declared.option(`--${flag}`, description);
  }
}
