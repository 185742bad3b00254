import { oneWayAuth, type Auth } from '../../flow/auth.ts';
import { changeTo, declare } from '../fixes.ts';
import { nearest, suggestion } from '../nearest.ts';
import { everywhere } from '../rule.ts';

const purposes = { inbound: 'checks who is calling', outbound: 'signs in to another service' };

export const unknownAuth = everywhere(({ ask, file, report }, { names }) => {
  for (const { name, role, node } of names) {
    if (!('uses' in role) || role.uses !== 'auth' || name === 'none') continue;
    const type = ask('authType', name);
    const direction = type && oneWayAuth[type as Auth['type']];
    if (direction && direction !== role.direction) {
      const message = `\`${name}\` is of type \`${type}\`, which only ${purposes[direction]}. Name one that ${purposes[role.direction]}.`;
      report('invalid-value', node, message);
    }
    if (ask('declaredIn', `auth ${name}`) || ask('isInDoubt', name)) continue;
    const likely = nearest(name, [...ask('names', 'auth'), 'none']);
    report(
      'unknown-auth',
      node,
      `There is no auth \`${name}\`. ${suggestion(likely, 'Declare it under `auth`.')}`,
      (project) => [
        changeTo(likely, node),
        declare(`Declare the auth ${name}`, project, file, ['auth', name], {
          type: 'bearer',
          token: `\${env.${name.toUpperCase()}_TOKEN}`,
        }),
      ],
    );
  }
});
