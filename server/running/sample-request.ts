import type { Flow } from '../../language/flow/flow.ts';
import { nameOf, nodeOf } from '../../language/flow/model.ts';
import { placeOfParam, type Param } from '../../language/flow/params.ts';
import { holdsExpression } from '../../language/flow/template.ts';
import { capturesOf } from '../../language/flow/triggers/http.ts';
import { paramsOf, type Project } from '../../language/project/project.ts';
import { valueOf } from '../../language/source/yaml-value.ts';
import { toYaml } from '../../language/source/yaml-write.ts';
import { compareNumbers } from '../../language/values/numbers.ts';
import { asList, fieldOf, objectOf } from '../../language/values/objects.ts';
import { each, parsePath, type Segment } from '../../language/values/path.ts';
import { isObject, toText, type Value } from '../../language/values/value.ts';

const fieldOfPlace = { path: 'path', query: 'query', header: 'headers', body: 'body' };
/** A sample is there to be read and edited. */
const longest = 100;

/** A request that a flow's params accept, as YAML. A `pattern` is left to the user, in a comment. */
export function sampleRequest(flow: Flow, project: Project): string {
  const { http, queue, topic, schedule, startup } = flow.trigger ?? {};
  const heading = `# A request for ${nameOf(flow)}.`;
  if (!http && (schedule || startup)) return `${heading}\n# Left empty, it runs with each param's default.\n`;
  const captures = capturesOf(http?.path ?? '');
  const params = paramsOf(flow, project);
  const contentType = (http ?? queue ?? topic)?.contentType;

  let request: Value = contentType && !holdsExpression(contentType) ? { contentType } : {};
  for (const name of captures) request = withValue(request, ['path', name], '1');
  for (const entry of params) {
    const place = placeOfParam(entry, captures);
    const { path = entry.name } = entry.value;
    const segments = place === 'body' ? parsePath(path) : [path];
    if ('error' in segments) continue;
    const value = sampleOf(entry.name, entry.value);
    const item = segments.includes(each) ? (asList(value)[0] ?? null) : value;
    request = withValue(request, [fieldOfPlace[place], ...segments], item);
  }
  const takesBody = http?.method !== 'GET' && http?.method !== 'HEAD';
  if (takesBody && Object.keys(request ?? {}).length === 0) request = { body: {} };
  const notes = params.flatMap(({ name, value: { pattern } }) =>
    pattern === undefined ? [] : `# ${name} must match ${pattern.replace(/[\r\n]/g, ' ')}`,
  );
  return [heading, '# Fields: body, headers, query, path, contentType, auth.', ...notes, toYaml(request)].join('\n');
}

function sampleOf(name: string, param: Param): Value {
  const { type, oneOf, min, max, minLength = 0, maxLength } = param;
  const written = nodeOf(param, 'default');
  const fallback = written ? valueOf(written) : null;
  if (fallback !== null && !holdsExpression(toText(fallback))) return fallback;
  if (oneOf?.[0] !== undefined) return oneOf[0];
  const least = Math.min(minLength, longest);
  switch (type) {
    case 'boolean':
      return true;
    case 'date':
      return new Date().toISOString().slice(0, 10);
    case 'object':
      return {};
    case 'list':
      return Array.from({ length: Math.max(least, 1) }, () => 'item').slice(0, maxLength);
    case 'integer':
    case 'number':
      if (min !== undefined && compareNumbers(min, 1) > 0) return min;
      return max !== undefined && compareNumbers(max, 1) < 0 ? max : 1;
    default:
      return min ?? max ?? `${name}-1`.padEnd(least, '0').slice(0, maxLength);
  }
}

/** Where two params read the same place, the one that says more of its shape wins. */
function withValue(whole: Value, [segment, ...rest]: readonly Segment[], value: Value): Value {
  if (segment === undefined) return typeof whole === 'object' && whole !== null ? whole : value;
  if (typeof segment === 'string') {
    const field = withValue(fieldOf(isObject(whole) ? whole : null, segment), rest, value);
    return objectOf([...(isObject(whole) ? Object.entries(whole) : []), [segment, field]]);
  }
  const items = asList(whole);
  const length = Math.max(items.length, segment === each ? 1 : Math.min(segment + 1, longest));
  return Array.from({ length }, (_, index) =>
    segment === each || segment === index ? withValue(items[index] ?? null, rest, value) : (items[index] ?? null),
  );
}
