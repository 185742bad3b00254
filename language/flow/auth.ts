import { object, required, tagged, text, type Read } from './shape.ts';

export const authTypes = {
  basic: object('A user name and password.', {
    username: required(text('The user.')),
    password: required(text('The password.', { secret: true })),
  }),
  bearer: object('A fixed token in the Authorization header.', {
    token: required(text('The token.', { secret: true })),
  }),
};

export const auth = tagged('A way to sign in, or to check who is calling.', authTypes);
export type Auth = Read<typeof auth>;
