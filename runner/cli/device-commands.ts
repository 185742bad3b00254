import type { Command } from 'commander';
import { command, exitWith } from './command.ts';

export function declareDevice(millrace: Command): void {
  const parent = command(
    millrace,
    'device',
    'Take a device type of an Enactor diagram offline, and back.',
    'millrace device offline ESTATE_MANAGER',
  );
  const declare = (name: string, description: string, usage: string) =>
    command(parent, name, description, usage)
      .option('--project <path>', "the project's folder, or a diagram", '.')
      .option('--data <folder>', 'the data folder, if the runner was given one')
      .option('--json', 'write the device types as JSON');

  declare('list', 'List the device types, and which are offline.', 'millrace device list --project estate.xml').action(
    async (flags) => exitWith((await import('./device.ts')).device(flags)),
  );
  const changes = {
    offline: 'Cut a device type off from the others. Its own work goes on.',
    online: 'Bring a device type back.',
  };
  for (const [state, description] of Object.entries(changes)) {
    declare(state, description, `millrace device ${state} POS`)
      .argument('<type>', 'the device type, as in a hostId')
      .action(async (name, flags) =>
        exitWith((await import('./device.ts')).device(flags, { name, isOffline: state === 'offline' })),
      );
  }
}
