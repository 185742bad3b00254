// The TextMate grammar: YAML, with expressions in `${…}` and after `when:` and `filter:`.
// A one-line scalar is matched whole and coloured inside, so a half-typed expression never spills past it.
import { jsonFile, type GeneratedFiles } from '../generated.ts';

const { raw } = String;
const scope = (name: string) => `${name}.millrace`;
const token = (name: string, match: string) => ({ name: scope(name), match });
const include = (...rules: string[]) => rules.map((rule) => ({ include: `#${rule}` }));
const named = (...names: string[]) => Object.fromEntries(names.map((name, at) => [at + 1, { name: scope(name) }]));

const doubleQuoted = raw`"(?:[^"\\]|\\.)*+"`;
const singleQuoted = raw`'(?:[^']|'')*+'`;
const number = raw`(?:0x\h+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)`;
const blockHeader = raw`([|>][-+\d]{0,2})\s*(#.*)?$\n?`;

/** Where a plain scalar ends, which differs inside `{ }` and `[ ]`. */
interface Context {
  readonly character: string;
  readonly end: string;
}
const inBlock: Context = { character: '.', end: raw`(?=\s+#|\s*$)` };
const inBrackets: Context = { character: raw`[^,\[\]{}]`, end: raw`(?=\s+#|\s*(?:[,\[\]{}]|$))` };
const plain = ({ character, end }: Context) => raw`(?![\s#])${character}+?${end}`;

const keyNames = ['entity.name.tag', 'punctuation.separator.key-value'];
const asExpression = { name: scope('meta.embedded.expression'), patterns: include('condition') };

function blockScalar(before: string, beforeNames: string[], contents: object) {
  return {
    begin: before + blockHeader,
    beginCaptures: named(...beforeNames, 'keyword.control.block-scalar', 'comment.line.number-sign'),
    end: raw`^(?=\S)|(?!\G)(?=\s*\S)`,
    // The first line's indentation holds the block together.
    patterns: [{ begin: raw`^( +)(?=\S)`, while: raw`^(?:\1|(?=\s*$))`, ...contents }],
  };
}

function entries(context: Context) {
  const text = (name: string, match: string) => ({
    ...token(name, match),
    captures: { 0: { patterns: include('text') } },
  });
  const conditionKey = raw`(when|filter)(:)\s+`;
  const plainKey = raw`(?![\s#"'\[{])(?:(?!\s#|:\s)${context.character})+?`;
  return [
    {
      match: raw`${conditionKey}(["'])((?:\\.|''|(?!\3).)*+)(\3)`,
      captures: { ...named(...keyNames, 'string.quoted'), 4: asExpression, 5: { name: scope('string.quoted') } },
    },
    {
      match: raw`${conditionKey}(?![\[{&*"'])(${plain(context)})`,
      captures: { ...named(...keyNames), 3: asExpression },
    },
    token('variable.other.anchor', raw`[&*][^\s,\[\]{}]+`),
    {
      match: raw`(${doubleQuoted}|${singleQuoted}|${plainKey})\s*(:)(?=\s|$)`,
      captures: { ...named(...keyNames), 1: { name: scope('entity.name.tag'), patterns: include('text') } },
    },
    { begin: raw`[\[{]`, end: raw`[\]}]`, patterns: include('bracketed') },
    text('string.quoted.double', doubleQuoted),
    text('string.quoted.single', singleQuoted),
    { name: scope('string.quoted.double'), begin: '"', end: '"', patterns: [{ match: raw`\\.` }, ...include('text')] },
    { name: scope('string.quoted.single'), begin: "'", end: "'(?!')", patterns: [{ match: "''" }, ...include('text')] },
    token('constant.language', raw`(?:true|false|null|~)${context.end}`),
    token('constant.numeric', raw`[-+]?${number}(?:[mun]?s|[mhd])?${context.end}`),
    text('string.unquoted.plain', plain(context)),
  ];
}

/** Text with `${…}` in it. `giveUp` is where an expression that was never closed ends. */
function template(giveUp: string) {
  const punctuation = { 0: { name: scope('keyword.control.template-expression') } };
  return [
    token('constant.character.escape', raw`\$\$\{`),
    {
      begin: raw`\$\{`,
      end: raw`\}${giveUp}`,
      captures: punctuation,
      contentName: scope('meta.embedded.expression'),
      patterns: include('expression'),
    },
  ];
}

const expression = [
  token('string.quoted', raw`${doubleQuoted}|'(?:[^'\\]|\\.)*+'`),
  token('constant.numeric', raw`\b${number}\b`),
  token('entity.name.function', raw`[A-Za-z_]\w*(?=\s*\()`),
  token('variable.other.property', raw`(?<=\.)[A-Za-z_]\w*`),
  token('constant.language', raw`\b(?:true|false|null)\b`),
  token('keyword.operator.expression', raw`\bin\b`),
  token('variable.language', raw`\b(?:request|last|retries|error|cache|env)\b`),
  token('variable.name', raw`[A-Za-z_]\w*`),
  token('keyword.operator', raw`[-+*/%<>=!&|?:]+`),
  { begin: raw`\{`, end: raw`\}|$`, patterns: include('expression') },
];

const comment = token('comment.line.number-sign', raw`(?<!\S)#.*`);

export function generate(): GeneratedFiles {
  const grammar = {
    name: 'Millrace',
    scopeName: 'source.millrace',
    patterns: [
      comment,
      token('meta.separator.document', raw`^(?:---|\.\.\.)(?=\s|$)`),
      token('punctuation.definition.block.sequence.item', raw`-(?=\s|$)`),
      blockScalar(raw`(when|filter)(:)\s+`, keyNames, asExpression),
      blockScalar('', [], { name: scope('string.unquoted.block'), patterns: template('') }),
      ...entries(inBlock),
    ],
    repository: {
      bracketed: { patterns: [comment, ...entries(inBrackets)] },
      text: { patterns: template('|$') },
      condition: { patterns: include('text', 'expression') },
      expression: { patterns: expression },
    },
  };
  return { 'syntaxes/millrace.tmLanguage.json': jsonFile(grammar) };
}
