import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeDataFolder } from '../host/data-folder.ts';

// A device type is offline while an empty file of its name exists. That works with the runner up or down.

const ending = '.offline';

export function markersIn(dataFolder: string): string {
  makeDataFolder(dataFolder);
  const folder = join(dataFolder, 'devices');
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function offlineDevices(markers: string): Set<string> {
  const names = readdirSync(markers).filter((name) => name.endsWith(ending));
  return new Set(names.map((name) => decodeURIComponent(name.slice(0, -ending.length))));
}

export function setOffline(markers: string, device: string, isOffline: boolean): void {
  const path = join(markers, encodeURIComponent(device) + ending);
  if (isOffline) writeFileSync(path, '');
  else rmSync(path, { force: true });
}
