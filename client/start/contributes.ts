import type { Contribution } from '../contribution.ts';

const onFlow = (...command: string[]) => `command:millrace.onFlow?${encodeURIComponent(JSON.stringify(command))}`;

function step(id: string, title: string, text: string, button: string, ...completionEvents: string[]) {
  const media = { markdown: `client/start/media/${id}.md` };
  return { id, title, description: `${text}\n${button}`, media, completionEvents };
}

export const contributes: Contribution = {
  activationEvents: ['onCommand:millrace.onFlow'],
  commands: [
    { command: 'millrace.newProject', title: 'New Project…', category: 'Millrace' },
    { command: 'millrace.import', title: 'Import from Mule, WSO2 or OpenAPI…', category: 'Millrace' },
    { command: 'millrace.getStarted', title: 'Get Started', category: 'Millrace' },
  ],
  viewsWelcome: [
    {
      view: 'workbench.explorer.emptyView',
      contents: 'You can start an integration from a template.\n[New Millrace Project](command:millrace.newProject)',
    },
  ],
  walkthroughs: [
    {
      id: 'start',
      title: 'Get Started with Millrace',
      description: 'Write, draw, run and test a flow in five minutes.',
      steps: [
        step(
          'project',
          'Make a project',
          'Start from a template that already runs and has tests.',
          '[New Project](command:millrace.newProject)',
          'onCommand:millrace.newProject',
          'onContext:resourceLangId == millrace',
        ),
        step(
          'write',
          'Write a flow',
          'Mistakes are underlined as you type, and most come with a fix.',
          `[Open a Flow](${onFlow()})`,
          'onCommand:millrace.onFlow',
        ),
        step(
          'diagram',
          'See it as a diagram',
          'Edit the picture or the text. Each follows the other.',
          `[Open Diagram](${onFlow('millrace.openDiagram')})`,
          'onCommand:millrace.openDiagram',
        ),
        step(
          'run',
          'Run and debug it',
          'Set a breakpoint on a step, press F5, and send a request.',
          `[Start Debugging](${onFlow('workbench.action.debug.start')})`,
          'onContext:debugType == millrace',
        ),
        step(
          'queues',
          'Look into its queues',
          'See what is waiting and why a message failed, then put it right.',
          '[Show Queues](command:millrace.queues.focus)',
          'onView:millrace.queues',
        ),
        step(
          'test',
          'Test it',
          'Flow tests mock the back ends, and run an hour of retries in an instant.',
          '[Run Tests](command:testing.runAll)',
          'onCommand:testing.runAll',
        ),
        step(
          'build',
          'Ship it',
          'A build is a folder that runs with only Node.',
          `[Build](${onFlow('millrace.build')})`,
          'onCommand:millrace.build',
        ),
      ],
    },
  ],
};
