import { fieldOf, type Field, type Item } from './diagram.ts';
import type { Parts } from './estate.ts';
import { resolved, type Scope } from './evaluate.ts';

/** The device types in a host field. Undefined means all. */
export function hostsIn(field: Field | undefined, scope: Scope): string[] | undefined {
  const hosts = (resolved(field, scope) ?? field?.value)
    ?.split(/,(?![^{]*\})/)
    .map((host) => host.trim())
    .filter(Boolean);
  return hosts?.length ? hosts : undefined;
}

/** The device types that an application or a connector runs on. */
export function devicesOf(process: Item, parts: Parts): readonly string[] {
  return hostsIn(fieldOf(process, 'hostId'), parts) ?? parts.devices;
}
