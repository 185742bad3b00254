const tag = (name, content) => `<core:${name}>${content}</core:${name}>`;
const fields = (values) =>
  Object.entries(values)
    .map(([name, value]) => tag(name, value))
    .join('');

/** An Enactor diagram of stores that each send to the centre: five nodes and four connections for each. */
export function chainsOf(stores: number, { positions = true } = {}): string {
  const lines = Array.from({ length: stores }, (_, n) => {
    const at = (column) => {
      const position = fields({ x: 40 + 300 * (column + 6 * Math.floor(n / 40)), y: 60 + 150 * (n % 40) });
      return positions ? tag('uiSettings', tag('constraint', position)) : '';
    };
    const ports = (side) => tag('connectedApplicationProcessMetaData', tag(`${side}s`, tag(side, 'Sales')));
    const ids = ['Till', 'Local', 'Up', 'Central', 'Ledger'].map((name) => `${name}${n}`);
    return [
      tag('connectedApplication', fields({ processId: ids[0], hostId: 'POS' }) + ports('output') + at(0)),
      tag('queue', fields({ queueId: ids[1], queueName: ids[1] }) + at(1)),
      tag('queueConnector', fields({ processId: ids[2], hostId: 'POS' }) + at(2)),
      tag('queue', fields({ queueId: ids[3], queueName: ids[3] }) + at(3)),
      tag('connectedApplication', fields({ processId: ids[4], hostId: 'CENTRE' }) + ports('input') + at(4)),
      ...ids.slice(1).map((toId, hop) => {
        const values = {
          connectionId: 4 * n + hop + 1,
          fromId: ids[hop],
          toId,
          providerId: hop === 2 ? 'Http' : 'Jdbc',
        };
        return tag('processConnection', fields(values));
      }),
    ];
  });
  const providers = ['Jdbc', 'Http'].map((id) =>
    tag(
      'queueConnectionProvider',
      fields({ connectionProviderId: id, connectionFactoryClassName: `example.${id}Factory` }),
    ),
  );
  const body = [...lines.flat(), ...providers].map((line) => `  ${line}\n`).join('');
  return `<core:processConnections xmlns:core="http://www.enactor.com/core">\n${body}</core:processConnections>\n`;
}
