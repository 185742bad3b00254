/** Where a `?` stands in a statement. */
interface Place {
  readonly offset: number;
  /** The column that it is stored in as it is: by name, or by position if an insert names none. */
  readonly column: string | number | undefined;
}

export interface Places {
  /** The table that the statement inserts into or updates. */
  readonly table: string | undefined;
  readonly places: readonly Place[];
}

interface Token {
  /** In lower case. */
  readonly text: string;
  readonly offset: number;
  /** How many brackets are open around it. */
  readonly depth: number;
}

const tokenPattern =
  /--.*|\/\*[\s\S]*?(?:\*\/|$)|(?:'[^']*')+|(?:"[^"]*")+|(?:`[^`]*`)+|\[[^\]]*\]|[\w$\P{ASCII}]+|\S/gu;
const endsValue = new Set([undefined, ',', ')', ';', 'as', 'from', 'where', 'returning', 'union', 'on']);

export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokenPattern)) {
    if (token.startsWith('--') || token.startsWith('/*')) continue;
    if (token === ')') depth--;
    tokens.push({ text: token.toLowerCase(), offset: index, depth });
    if (token === '(') depth++;
  }
  return tokens;
}

/** SQLite converts a value for the column that it goes into, but does not say which that is. So this reads it off the SQL. */
export function placesOf(text: string): Places {
  const tokens = tokensOf(text);
  const word = (index: number) => tokens[index]?.text;
  let at = tokens.findIndex((token) => token.depth === 0 && (token.text === 'into' || token.text === 'update'));
  const stored = new Map<Token, string | number>();
  let table: string | undefined;
  if (at >= 0) {
    at += word(at + 1) === 'or' ? 3 : 1;
    if (word(at + 1) === '.') at += 2;
    table = unquoted(word(at));
    findStored(tokens.slice(at + (word(at + 1) === 'as' ? 3 : 1)), stored);
  }
  const marks = tokens.filter((token) => token.text === '?');
  return { table, places: marks.map((token) => ({ offset: token.offset, column: stored.get(token) })) };
}

/** Takes the tokens after the table's name. */
function findStored(tokens: readonly Token[], stored: Map<Token, string | number>): void {
  const listed =
    tokens[0]?.text === '('
      ? tokens.slice(
          1,
          tokens.findIndex(({ text }) => text === ')'),
        )
      : [];
  const names = listed.filter(({ text }) => text !== ',').map(({ text }) => unquoted(text));
  let clause = '';
  let position = 0;
  tokens.forEach((token, index) => {
    const { text, depth } = token;
    if (depth === 0 && /^(?:values|select|set|from|where|on|returning)$/.test(text)) [clause, position] = [text, 0];
    if (clause === 'values' && depth === 0) position = 0;
    if (depth !== (clause === 'values' ? 1 : 0)) return;
    if (text === ',') position++;
    if (text !== '?' || !endsValue.has(tokens[index + 1]?.text)) return;
    const before = tokens[index - 1]?.text ?? '';
    if (clause === 'set' && before === '=') stored.set(token, unquoted(tokens[index - 2]?.text));
    else if (/^(?:values|select)$/.test(clause) && /^(?:\(|,|select)$/.test(before))
      stored.set(token, names[position] ?? position);
  });
}

function unquoted(name = ''): string {
  const [quote = ''] = name;
  return '"`[\''.includes(quote) ? name.slice(1, -1).replaceAll(quote + quote, quote) : name;
}
