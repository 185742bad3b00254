import { watch, type FSWatcher } from 'node:fs';
import type { Connection } from '../connectors/connection.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { downstreamFailure, messageOf } from '../engine/failure.ts';
import type { Log } from '../engine/log.ts';
import type { Runtime } from '../engine/runtime.ts';
import { markersIn, offlineDevices } from './offline.ts';

/** Which device types are cut off from the others. */
export class Network implements Connection {
  readonly #log: Log;
  #offline: ReadonlySet<string> = new Set();
  #change = Promise.withResolvers<void>();
  #watcher: FSWatcher | undefined;

  private constructor(log: Log) {
    this.#log = log;
  }

  static async open(runtime: Runtime): Promise<Network> {
    const network = new Network(runtime.log);
    const folder = await runtime.dataFolder();
    if (folder !== undefined) network.#follow(markersIn(folder));
    return network;
  }

  /** Throws the failure of a lost connection if one of the devices is offline. */
  require(devices: readonly string[]): void {
    const down = this.#firstOffline(devices);
    if (down !== undefined) throw downstreamFailure('connection', `${down} is offline.`, { sent: false });
  }

  /** Gives a promise only if it has to wait. */
  whenOnline(devices: readonly string[], cancellation: Cancellation): Promise<void> | undefined {
    if (this.#firstOffline(devices) === undefined) return undefined;
    return cancellation.race(this.#change.promise).then(() => this.whenOnline(devices, cancellation));
  }

  async close(): Promise<void> {
    this.#watcher?.close();
  }

  #firstOffline(devices: readonly string[]): string | undefined {
    return this.#offline.size === 0 ? undefined : devices.find((device) => this.#offline.has(device));
  }

  #follow(markers: string): void {
    const lost = (error: unknown) => this.#log('warn', `Devices can no longer be taken offline: ${messageOf(error)}`);
    const read = () => {
      try {
        this.#changeTo(offlineDevices(markers));
      } catch (error) {
        lost(error);
      }
    };
    this.#watcher = watch(markers, { persistent: false }, read).on('error', lost);
    read();
  }

  #changeTo(offline: ReadonlySet<string>): void {
    for (const device of offline.difference(this.#offline))
      this.#log('warn', `${device} is offline. \`millrace device online ${device}\` brings it back.`);
    for (const device of this.#offline.difference(offline)) this.#log('info', `${device} is online.`);
    this.#offline = offline;
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }
}
