// Loaded from this folder, so that `millrace build` keeps it for a project with no `rabbitmq` connector.
export { Session as Management } from '../rabbitmq/session.ts';
