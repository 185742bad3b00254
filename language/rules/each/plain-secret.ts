import type { QuickFix } from '../../diagnostic.ts';
import { namesKeyFile } from '../../flow/auth.ts';
import { nameOf, type ModelNode } from '../../flow/model.ts';
import { isSurelySecretName } from '../../flow/secret-name.ts';
import { environmentsIn } from '../../project/parsed-file.ts';
import type { Project } from '../../project/project.ts';
import { envLine } from '../../source/env-line.ts';
import type { Span } from '../../source/span.ts';
import type { YamlNode, YamlScalar } from '../../source/yaml-tree.ts';
import { toText } from '../../values/value.ts';
import { replaceInScalar } from '../fixes.ts';
import type { FileContext, Rule } from '../rule.ts';

const passwordInUrl = /^([a-z][\w+.-]*:\/\/[^/:@]*:)([^/@]+)@/i;

export const plainSecret: Rule = {
  file(context) {
    const { file } = context;
    if (file.kind === 'test' || !file.model) return;
    const environments = environmentsIn(file);
    for (const { name: prefix, value: part } of [{ name: '', value: file.model }, ...environments]) {
      for (const { name, value } of part.connectors ?? []) checkFields(context, value, `${prefix}_${name}`);
      for (const { name, value } of part.constants ?? [])
        if (isSurelySecretName(name)) check(context, value.node, `${prefix}_${name}`);
    }
    for (const { name, value } of file.model.auth ?? []) checkFields(context, value, name);
  },
  flow(context) {
    for (const { http, jose, id } of context.steps) {
      const model = http ?? jose;
      if (model) checkFields(context, model, id ?? nameOf(context.flow));
    }
  },
};

function checkFields(context: FileContext, model: ModelNode, prefix: string): void {
  if (model.$node.kind !== 'map') return;
  for (const { name: field, value: node } of model.$node.entries) {
    if (!Object.hasOwn(model.$shape.fields, field)) continue;
    const shape = model.$shape.fields[field]!;
    const inner = (model as unknown as Record<string, ModelNode | undefined>)[field];
    if (field === 'key' && node.kind === 'scalar' && namesKeyFile(toText(node.value))) continue;
    if (shape.secret) check(context, node, `${prefix}_${field}`);
    else if (shape.form === 'object' && inner) checkFields(context, inner, `${prefix}_${field}`);
    else if (field === 'headers' && node.kind === 'map') {
      for (const { name, value } of node.entries)
        if (isSurelySecretName(name)) check(context, value, `${prefix}_${name}`);
    } else if (field === 'url' && node.kind === 'scalar') {
      const [, before, password] = passwordInUrl.exec(toText(node.value)) ?? [];
      if (before && password)
        check(context, node, `${prefix}_password`, { start: before.length, end: before.length + password.length });
    }
  }
}

function check(context: FileContext, node: YamlNode, name: string, part?: Span): void {
  if (node.kind !== 'scalar' || typeof node.value === 'boolean') return;
  const whole = toText(node.value);
  const inner = part ?? { start: 0, end: whole.length };
  const secret = whole.slice(inner.start, inner.end);
  if (secret === '' || secret.includes('${') || /^-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)/.test(secret)) return;
  const variable = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .replace(/^_+/, '')
    .toUpperCase();
  const message = `A secret in this file is shared with all who can read it. Keep it in \`.env\`, and write \`\${env.${variable}}\`.`;
  context.report('plain-secret', part ? context.spanIn({ node }, part) : node, message, (project) => [
    moveToEnv(context, project, node, inner, variable, secret),
  ]);
}

function moveToEnv(
  { file }: FileContext,
  { folder }: Project,
  node: YamlScalar,
  inner: Span,
  variable: string,
  secret: string,
): QuickFix | undefined {
  const line = envLine(variable, secret);
  const fix = replaceInScalar('Move the secret to .env', file, node, inner, `\${env.${variable}}`);
  if (!fix || !line) return undefined;
  const env = `${folder}${folder.includes('\\') ? '\\' : '/'}.env`;
  return {
    ...fix,
    edits: [...fix.edits, { file: env, start: 0, end: 0, text: line }],
  };
}
