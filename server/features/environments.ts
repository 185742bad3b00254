import type { Feature } from '../feature.ts';
import type { EnvironmentChoice, EnvironmentsParams } from '../protocol.ts';
import { canonical } from '../workspace/disk.ts';

export const environments: Feature = ({ connection, workspace }) => {
  connection.onNotification('millrace/chooseEnvironment', (choice: EnvironmentChoice) =>
    workspace.setEnvironment(choice.environment),
  );
  connection.onRequest('millrace/environments', ({ uri }: EnvironmentsParams): string[] => {
    const path = uri && canonical(uri);
    const projects = [...workspace.projects()].filter(
      ({ folder, files }) => !path || folder === path || files.some((file) => file.path === path),
    );
    return [...new Set(projects.flatMap((project) => [...project.environments.keys()]))];
  });
};
