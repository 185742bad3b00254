import type { Project } from '../project/project.ts';
import { farEndOf, mappedConnector } from './bindings.ts';
import { fieldOf } from './diagram.ts';
import { resolved } from './evaluate.ts';
import { parseTemplate, type Template } from './expression.ts';
import type { Link } from './links.ts';
import { queueDevice } from './places.ts';
import { sharedPlace } from './project-estate.ts';

/** The connector that holds a link's queue when it is used on a device, and the devices that it needs online. */
export function locate(project: Project, link: Link, device: string): { connector: string; crosses: string[] } {
  const estate = project.estate!;
  const far = farEndOf(link);
  const mapped = mappedConnector(project, link);
  if (far.kind !== 'queue') {
    const server = estate.linksAt(far).find(({ kind }) => kind === 'serve')?.devices[0];
    return {
      connector: sharedPlace,
      crosses: link.kind === 'call' && server !== undefined && !mapped ? [device, server] : [device],
    };
  }
  const home = queueDevice(estate, link, device);
  return {
    connector: mapped ?? home ?? sharedPlace,
    crosses: home === device ? [] : home === undefined ? [device] : [device, home],
  };
}

/** A simulated web service keeps what it is sent on a queue of its own id. */
export function queueTemplateOf(link: Link): Template {
  const far = farEndOf(link);
  return far.kind === 'queue' ? parseTemplate(fieldOf(far, 'queueName')?.value ?? far.id) : { parts: [far.id] };
}

/** The queues of a project's diagram, or of some of its links, whose names hold no variable. */
export function estateQueues(
  project: Project,
  links: readonly Link[] = project.estate?.links ?? [],
): { connector: string; name: string }[] {
  const { estate } = project;
  return links.flatMap((link) => {
    const far = link.kind && farEndOf(link);
    const name =
      far?.kind === 'queue'
        ? resolved(fieldOf(far, 'queueName'), estate!)
        : link.kind === 'serve'
          ? far?.id
          : undefined;
    return name === undefined
      ? []
      : link.devices.map((device) => ({ connector: locate(project, link, device).connector, name }));
  });
}
