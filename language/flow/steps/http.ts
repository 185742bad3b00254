import { outputFields } from '../../enactor/declarations.ts';
import { connector, outgoingFields } from '../common.ts';
import { statuses } from '../handler.ts';
import { choice, computed, map, object, template, value } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const httpMethods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const;

export const httpStep = stepKind({
  shape: object(
    'Calls an HTTP service.',
    {
      connector: connector('http', 'The `http` connector to call.'),
      path: template("Added to the connector's URL. Each `${…}` is percent-encoded."),
      url: template('A whole URL. A leading `${…}` is not encoded. With a `connector`, it must share its origin.'),
      ...outputFields,
      method: computed(choice('Default: POST with a body, else GET.', httpMethods)),
      query: map('Query parameters. One whose value is null is left out.', value('The value, or a list of them.')),
      ...outgoingFields,
      soapAction: template(
        'The SOAP action: a header for `text/xml` (SOAP 1.1, and the default), or a parameter of `application/soap+xml`.',
      ),
      accept: statuses('Statuses of 400 or more that do not fail the step.'),
    },
    {
      exclusive: [{ fields: ['path', 'url', 'output'] }, { fields: ['connector', 'output'] }],
      example: 'url: https://example.com/rates',
    },
  ),
  result: {
    status: { type: 'integer', description: 'The HTTP status.' },
    headers: { type: 'object', description: 'The headers of the answer, in any letter case.' },
    body: { type: 'any', description: 'The answer, read by its content type.' },
    bytes: { type: 'bytes', description: 'The answer as it was received.' },
  },
  paramsFrom: 'body',
  doesIo: true,
});
