import type { Command } from 'commander';

// What the declarations of all commands share. A command's own module loads only when it is asked for.

export function command(parent: Command, name: string, description: string, usage: string): Command {
  return parent.command(name).description(description).addHelpText('after', example(usage));
}

export function projectCommand(...args: Parameters<typeof command>): Command {
  return command(...args)
    .argument('[path]', "a project's folder, or a file", '.')
    .option('--env <name>', 'the environment to use');
}

export function example(usage: string): string {
  return `\nExample:\n  ${usage}`;
}

export async function exitWith(code: number | Promise<number>): Promise<void> {
  process.exitCode = await code;
}
