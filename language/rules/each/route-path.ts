import { spanOf } from '../../flow/model.ts';
import { isName } from '../../flow/names.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import type { Rule } from '../rule.ts';

export const routePath: Rule = {
  flow({ flow, report }) {
    const http = flow.trigger?.http;
    const message = http && !http.path.includes('${') && faultOf(http.path);
    if (message) report('invalid-value', spanOf(http, 'path'), message);
  },
};

function faultOf(path: string): string | undefined {
  const captures = capturesOf(path);
  const notAName = captures.find((name) => !isName(name));
  const twice = captures.find((name, index) => captures.indexOf(name) < index);
  if (notAName) return `\`${notAName}\` is not a name. Use letters, digits and _, and start with no digit.`;
  if (twice) return `The path captures \`{${twice}}\` twice. Rename one.`;
  if (/[{}]/.test(path.replace(/\{\w+\*?\}/g, ''))) return 'Braces in a path hold a name, as in `{id}` or `{rest*}`.';
  if (/\*\}./.test(path)) return '`{name*}` captures the rest of the path, so it must come last.';
  if (/\*(?!\})/.test(path)) return 'Write `{name}` to match any segment, or `{name*}` to match the rest of the path.';
  if (path.includes('?')) return 'A path has no query. Read those values with params that say `from: query`.';
  const colon = /\/:(\w+)/.exec(path)?.[1];
  return colon && `Write \`{${colon}}\` to capture a segment.`;
}
