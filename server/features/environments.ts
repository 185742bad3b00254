import type { Feature } from '../feature.ts';
import type { EnvironmentChoice } from '../protocol.ts';

export const environments: Feature = ({ connection, workspace }) => {
  connection.onNotification('millrace/chooseEnvironment', (choice: EnvironmentChoice) =>
    workspace.setEnvironment(choice.environment),
  );
  connection.onRequest('millrace/environments', (): string[] => [
    ...new Set([...workspace.projects()].flatMap((project) => [...project.environments.keys()])),
  ]);
};
