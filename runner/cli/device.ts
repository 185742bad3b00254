import { markersIn, offlineDevices, setOffline } from '../enactor/offline.ts';
import { dataFolderPath } from '../host/data-folder.ts';
import { loadProject, requireDevice } from '../host/load-project.ts';

export interface DeviceFlags {
  readonly project: string;
  readonly data?: string;
  readonly json?: boolean;
}

/** What `--json` gives a list of. */
export interface DeviceState {
  readonly name: string;
  readonly online: boolean;
}

/** Takes a device type offline or back, if one is given, and lists them all. Gives the exit code. */
export function device(flags: DeviceFlags, change?: { readonly name: string; readonly isOffline: boolean }): number {
  const project = loadProject(flags.project);
  const devices = requireDevice(project, change?.name);
  const markers = markersIn(dataFolderPath(project.folder, flags.data));
  if (change) setOffline(markers, change.name, change.isOffline);
  const offline = offlineDevices(markers);
  const rows = devices.map((name): DeviceState => ({ name, online: !offline.has(name) }));
  const width = Math.max(...devices.map(({ length }) => length));
  const lines = rows.map(({ name, online }) => `${name.padEnd(width)}  ${online ? 'online' : 'offline'}`);
  console.log(flags.json ? JSON.stringify(rows) : lines.join('\n'));
  return 0;
}
