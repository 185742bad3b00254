import { spanOf } from '../../flow/model.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import { testsIn } from '../../project/parsed-file.ts';
import type { Span } from '../../source/span.ts';
import { changeTo, setUnder } from '../fixes.ts';
import { nearest, suggestion, ticked } from '../nearest.ts';
import type { Rule } from '../rule.ts';

const whatItHas = (captures: readonly string[]) =>
  captures.length > 0 ? `It captures ${ticked(captures, 'and')}.` : 'It captures nothing.';

export const pathParamMismatch: Rule = {
  flow({ flow, file, ask, report }) {
    const http = flow.trigger?.http;
    if (!http || http.path.includes('${')) return;
    const captures = capturesOf(http.path);
    const setPath = (title: string, path: string) => setUnder(title, file, http.$node, ['path'], path);
    const check = (name: string, wanted: string, at: Span) => {
      if (captures.includes(wanted)) return;
      const message = `\`${name}\` is read from the path, but the path has no \`{${wanted}}\`. ${whatItHas(captures)}`;
      const likely = nearest(wanted, captures);
      report('path-param-mismatch', at, message, () => [
        likely === undefined
          ? undefined
          : setPath(`Rename {${likely}} to {${wanted}}`, http.path.replace(`{${likely}`, `{${wanted}`)),
        setPath(`Add /{${wanted}} to the path`, `${http.path.replace(/\/$/, '')}/{${wanted}}`),
      ]);
    };
    for (const { name, key, value } of flow.params ?? []) {
      if (value.from === 'path')
        check(name, value.path ?? name, value.path === undefined ? key : spanOf(value, 'path'));
    }
    for (const { name, from, path } of (flow.use ?? []).flatMap((set) => ask('paramSet', set) ?? [])) {
      if (from === 'path' && !flow.params?.some((own) => own.name === name)) check(name, path, spanOf(flow, 'use'));
    }
  },
  file({ file, ask, report }) {
    for (const { value: test } of testsIn(file)) {
      const path = ask('flow', test.flow)?.path;
      if (path === undefined || path.includes('${')) continue;
      const captures = capturesOf(path);
      for (const { name, key } of [test.request, ...(test.requests ?? [])].flatMap((request) => request?.path ?? [])) {
        if (captures.includes(name)) continue;
        const likely = nearest(name, captures);
        const message = `The path of \`${test.flow}\` has no \`{${name}}\`. ${suggestion(likely, whatItHas(captures))}`;
        report('path-param-mismatch', key, message, () => [changeTo(likely, key)]);
      }
    }
  },
};
