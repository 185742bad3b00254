import type { Diagnostic } from '../../diagnostic.ts';
import type { Project } from '../../project/project.ts';
import { severityOf } from '../../rules/catalogue.ts';
import { nearest } from '../../rules/nearest.ts';
import type { SourceFile } from '../../source/span.ts';
import type { Estate } from '../estate.ts';
import { enactorFilesOf, placesOf } from '../project-estate.ts';
import { cycles, looseEnds } from './connectors.ts';
import { checkInput, checkOutputs, outputSettings } from './flows.ts';
import { otherEncodings } from './encoding.ts';
import { duplicates, missingFields, values } from './items.ts';
import { links } from './links.ts';
import type { Context } from './rule.ts';
import { deviceConnectors, mappedProviders, missingFiles, unmappedCredentials } from './settings.ts';
import { templates } from './templates.ts';

const diagramRules = [otherEncodings, missingFields, duplicates, values, templates, links, looseEnds, cycles];

// Each suggestion looks at every name, which would make a diagram with thousands of faults slow.
const mostSuggestions = 50;

const ofEstate = new WeakMap<Estate, readonly Diagnostic[]>();
const ofProject = new WeakMap<Project, Map<string, Diagnostic[]>>();

/** Adds the diagram's files to a project's diagnostics, and the faults in how the project refers to the diagram. */
export function withEnactor(
  project: Project,
  own: Map<SourceFile, readonly Diagnostic[]>,
): Map<SourceFile, readonly Diagnostic[]> {
  const found = ofProject.get(project) ?? Map.groupBy(check(project), ({ file }) => file);
  ofProject.set(project, found);
  if (found.size === 0 && !project.estate) return own;
  const places = new Set(placesOf(project));
  return new Map(
    [...own.keys(), ...enactorFilesOf(project)].map((file) => {
      // A connector that is named for a device type keeps that device's queues, so it is in use.
      const isNeedless = ({ code, start, end }: Diagnostic) =>
        code === 'unused' && places.has(file.text.slice(start, end));
      const kept = (own.get(file) ?? []).filter((each) => !isNeedless(each));
      return [file, [...kept, ...(found.get(file.path) ?? [])].sort((a, b) => a.start - b.start)];
    }),
  );
}

function check(project: Project): Diagnostic[] {
  const { estate } = project;
  const found = estate ? [...checkEstate(estate)] : [];
  // With a part of a diagram unread, what it declares is unknown.
  const whole = estate?.diagrams.every(({ document }) => document.problems.length === 0) ? estate : undefined;
  missingFiles(project, reporter(found));
  if (whole)
    for (const rule of [mappedProviders, deviceConnectors, unmappedCredentials]) rule(contextOf(whole, found), project);
  for (const [name, flow] of project.flows) {
    if (flow.exclude || !(flow.trigger?.input || mentionsOutputs(flow.$file))) continue;
    outputSettings(flow, project, reporter(found, name));
    if (whole) for (const rule of [checkInput, checkOutputs]) rule(contextOf(whole, found, name), flow);
  }
  return found;
}

const mentioning = new WeakMap<SourceFile, boolean>();

/** Spares the flows of other projects a walk over their steps at each edit. */
function mentionsOutputs(file: SourceFile): boolean {
  if (!mentioning.has(file)) mentioning.set(file, /output|variables/.test(file.text));
  return mentioning.get(file)!;
}

function checkEstate(estate: Estate): readonly Diagnostic[] {
  const known = ofEstate.get(estate);
  if (known) return known;
  const found: Diagnostic[] = enactorFilesOf({ estate }).flatMap(({ path, document }) =>
    document.problems.map((problem) => ({ ...problem, file: path, severity: 'error' as const })),
  );
  const context = contextOf(estate, found);
  if (estate.diagrams.every(({ document }) => document.problems.length === 0))
    for (const rule of diagramRules) rule(context);
  ofEstate.set(estate, found);
  return found;
}

function contextOf(estate: Estate, found: Diagnostic[], flow?: string): Context {
  let suggestions = 0;
  const likely: Context['likely'] = (name, candidates) =>
    suggestions++ < mostSuggestions ? nearest(name, candidates) : undefined;
  return { estate, report: reporter(found, flow), likely };
}

function reporter(found: Diagnostic[], flow?: string): Context['report'] {
  return (code, { file, start, end }, message, fixes) => {
    // A value that Millrace does not know may yet be one that Enactor does.
    const severity = code === 'invalid-value' && 'items' in file ? 'warning' : severityOf(code);
    const made = fixes && (() => fixes().filter((fix) => fix !== undefined));
    found.push({
      code,
      start,
      end,
      message,
      severity,
      file: file.path,
      ...(made && { fixes: made }),
      ...(flow !== undefined && { flow }),
    });
  };
}
