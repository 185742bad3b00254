import { nodeOf } from '../../language/flow/model.ts';
import { topicMatcher } from '../../language/flow/triggers/topic.ts';
import { paramsOf, type Project } from '../../language/project/project.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { isDeclaration, kindOfRole, mentionsIn, type Mention } from './mentions.ts';
import { handOvers, homeOfVariable, homesOf, mentionsNamed, type Home } from './resolve.ts';

/** The mentions of the very symbol that this one names. */
function directMentions(mention: Mention, project: Project): Mention[] {
  return mentionsAt(new Set(homesOf(mention, project)), mention.name, project);
}

/** What a name stands for: for a variable, its param, step or item, or else where it is first set. */
export function declarationsOf(mention: Mention, project: Project): Mention[] {
  const all = directMentions(mention, project).filter(isDeclaration);
  const firm = all.filter(({ role }) => !['variable', 'capture'].includes(kindOfRole(role)));
  return firm.length > 0 ? firm : all.slice(0, 1);
}

/**
 * Every mention that must keep the same name as this one. Names are tied across flows by a shared param set, a YAML
 * anchor, a test, and a param that a called flow takes from its caller's variable.
 */
export function tiedMentions(mention: Mention, project: Project): Mention[] {
  const { name } = mention;
  const byPlace = Map.groupBy(mentionsNamed(name, project), placeOf);
  const ties = [...byPlace.values()].map((twins) => twins.flatMap((twin) => homesOf(twin, project)));
  const neighbours = new Map<Home, Home[][]>();
  for (const tie of [...ties, ...tiesByHandOver(name, project)].filter((each) => each.length > 1)) {
    for (const home of tie) neighbours.set(home, [...(neighbours.get(home) ?? []), tie]);
  }
  const homes = new Set(homesOf(mention, project));
  for (const home of homes) for (const other of neighbours.get(home)?.flat() ?? []) homes.add(other);
  return mentionsAt(homes, name, project);
}

function tiesByHandOver(name: string, project: Project): Home[][] {
  return handOvers(project).flatMap(({ site, to }) => {
    const takesIt = site.flow && paramsOf(to, project).some((param) => param.name === name);
    if (!takesIt || entryOf(nodeOf(site.owner, 'with'), name)) return [];
    return [[to, homeOfVariable(name, site, site.flow, project)]];
  });
}

function mentionsAt(homes: ReadonlySet<Home>, name: string, project: Project): Mention[] {
  return mentionsNamed(name, project).filter((other) => homesOf(other, project).some((home) => homes.has(home)));
}

const placeOf = ({ file, start }: Mention) => `${start} ${file.path}`;

/** Text under an anchor is mentioned once for each alias. */
export function distinct(mentions: readonly Mention[]): Mention[] {
  return [...new Map(mentions.map((mention) => [placeOf(mention), mention])).values()];
}

/** Whether a mention of a queue or topic sends to it, receives from it, or is a test's. */
export function directionOf({ role }: Mention) {
  return 'to' in role ? role.to : undefined;
}

/** For a topic, these include the other end's names that match through `*` or `#`. */
export function referencesTo(mention: Mention, project: Project): Mention[] {
  const tied = tiedMentions(mention, project);
  if (kindOfRole(mention.role) !== 'topic') return distinct(tied);
  const [home] = homesOf(mention, project);
  const isPattern = directionOf(mention) === 'receive';
  const matching = project.files
    .flatMap((file) => mentionsIn(file).all)
    .filter((other) => directionOf(other) === (isPattern ? 'send' : 'receive') && homesOf(other, project)[0] === home)
    .filter(({ name }) => (isPattern ? topicMatcher(mention.name)(name) : topicMatcher(name)(mention.name)));
  return distinct([...tied, ...matching]);
}
