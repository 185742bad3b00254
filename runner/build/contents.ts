import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import { enactorFilesOf } from '../../language/enactor/project-estate.ts';
import type { Connector } from '../../language/flow/connector.ts';
import type { Project } from '../../language/project/project.ts';
import { toYaml } from '../../language/source/yaml-write.ts';
import { objectOf } from '../../language/values/objects.ts';
import type { ValueObject } from '../../language/values/value.ts';
import { heldQueue } from '../delivery/address.ts';
import { readText } from '../host/load-project.ts';
import { UsageError } from '../host/usage-error.ts';
import type { Verdict } from '../host/verdict.ts';
import { runnerFiles } from './runner-files.ts';
import { unsharedState } from './unshared-state.ts';
import { connectorsInUse, environmentVariablesOf, holdersOf, shipped } from './usage.ts';
import { holdsPrivateKey, withoutSecrets } from './without-secrets.ts';

export interface BuildContents {
  /** By path from the build's folder. */
  readonly files: Map<string, string | Buffer>;
  readonly notes: string[];
}

export function buildContents({ project: written, errors }: Verdict): BuildContents {
  const project = withoutSecrets(written);
  const connectors = connectorsInUse(project);
  const variables = environmentVariablesOf(project);
  const flags = [
    ...(project.environment === undefined ? [] : ['--env', project.environment]),
    ...(errors.length > 0 ? ['--proceed'] : []),
  ];
  const contents: BuildContents = {
    files: new Map([
      ...(project.settings ? [] : [['millrace.yaml', `${toYaml(settingsFor(written)).trimEnd()}\n`] as const]),
      ...[...shipped(project), ...enactorFilesOf(written)].map(
        ({ path, text }) => [placeIn(project, path), text] as const,
      ),
      ['appSettings.yml', appSettings(project)],
      ['.env.example', variables.map((name) => `${name}=\n`).join('')],
      ['start.cjs', startScript(flags)],
      ['Dockerfile', dockerfile],
      ['.dockerignore', '.env\n.millrace\n'],
      ['.gitignore', '*\n'],
    ]),
    notes:
      variables.length > 0
        ? [`It reads these from the environment, or from a .env beside it: ${variables.join(', ')}.`]
        : [],
  };
  for (const [name, data] of runnerFiles(new Set(connectors.map(({ type }) => type))))
    contents.files.set(join('runner', name), data);
  addCertificates(contents, connectors, project.folder);
  contents.notes.push(...unsharedState(project));
  return contents;
}

/** For a flow file or a diagram that stands alone. */
function settingsFor({ folder, estate }: Project): ValueObject {
  const [diagram] = estate?.diagrams ?? [];
  return { name: basename(folder), ...(diagram && { enactor: { diagram: basename(diagram.path) } }) };
}

function placeIn({ folder }: Project, path: string): string {
  const place = relative(folder, path);
  if (place.split(sep)[0] !== '..' && !isAbsolute(place)) return place;
  throw new UsageError(`${path} is outside the project, so a build cannot hold it. Move it into ${folder}.`);
}

function appSettings(project: Project): string {
  const queues = [...holdersOf(project)].map(
    ([name, fallback]) => [name, heldQueue(name, project.folder) ?? fallback] as const,
  );
  return `# The queue and options that each queue holder stands for. Edit, then restart.\n${toYaml({ queues: objectOf(queues) }).trimEnd()}\n`;
}

/** Certificates in the project go along. Private keys, and files from elsewhere, are left for whoever deploys it. */
function addCertificates({ files, notes }: BuildContents, connectors: readonly Connector[], folder: string): void {
  const named = connectors.flatMap((each) => [
    ...('tls' in each && each.tls ? [each.tls.ca, each.tls.cert, each.tls.key] : []),
    each.type === 'sftp' ? each.privateKey : undefined,
  ]);
  for (const name of new Set(named)) {
    if (name === undefined || name.includes('-----BEGIN') || name.includes('${')) continue;
    const path = join(folder, name);
    const isInside = !isAbsolute(name) && !relative(folder, path).startsWith('..') && existsSync(path);
    const text = isInside ? readText(path) : undefined;
    if (text === undefined || holdsPrivateKey(text))
      notes.push(`${name} is not in the build. Put it in place where the build runs.`);
    else files.set(relative(folder, path), text);
  }
}

function startScript(flags: readonly string[]): string {
  return `// Starts the flows: node start.cjs [--port N] [--host ADDRESS] [--data DIR] [--log-format json]
process.argv.splice(2, 0, 'run', __dirname, ...${JSON.stringify(flags)});
require('./runner/cli.js');
`;
}

const dockerfile = `FROM node:22-slim
WORKDIR /app
COPY . .
RUN mkdir /data && chown node /data
USER node
# Embedded queues and databases. Mount a volume here, or their messages go with the container.
VOLUME /data
ENTRYPOINT ["node", "start.cjs", "--host", "0.0.0.0", "--data", "/data", "--log-format", "json"]
`;
