import type { IncomingMessage, ServerResponse } from 'node:http';
import { OpenAPIGenerator } from '@orpc/openapi';
import { OpenAPIHandler } from '@orpc/openapi/node';
import { BodyLimitPlugin } from '@orpc/server/node';
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4';
import type { Control, Log } from '@steward/control';
import { API_PREFIX, contract } from '@steward/protocol';
import { toApiError } from './errors.ts';
import { BODY_BYTES, sendError, sendJson, serverUrlOf } from './http.ts';
import { router } from './router.ts';
import { identify } from './sessions.ts';

const OPENAPI_PATH = `${API_PREFIX}/openapi.json`;

type ServeApi = (address: string, url: URL, request: IncomingMessage, response: ServerResponse) => Promise<void>;

function describeApi(): Promise<unknown> {
  return new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] }).generate(contract, {
    info: { title: 'Steward', version: '1' },
    servers: [{ url: API_PREFIX }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  });
}

const hasBody = ({ headers }: IncomingMessage): boolean =>
  headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;

export function createApi(control: Control, log: Log): ServeApi {
  let description: Promise<unknown> | undefined;
  const handler = new OpenAPIHandler(router, {
    plugins: [new BodyLimitPlugin({ maxBodySize: BODY_BYTES })],
    interceptors: [({ next }) => next().catch((error: unknown) => Promise.reject(toApiError(error, log)))],
    // A request whose fields are all optional needs no body.
    clientInterceptors: [({ next, ...call }) => next({ ...call, input: call.input ?? {} })],
    // The stream sends pings of its own, which a browser can see.
    eventIteratorKeepAliveEnabled: false,
  });

  return async (address, url, request, response) => {
    if (url.pathname === OPENAPI_PATH) {
      description ??= describeApi();
      return sendJson(response, 200, await description);
    }
    if (hasBody(request) && !request.headers['content-type']?.startsWith('application/json')) {
      return sendError(response, 400, 'The request’s body must be JSON. Send it with Content-Type: application/json.');
    }
    const caller = await identify(control, request, response);
    // The host's commands come by loopback, which is no address for a link that they print.
    const isHost = caller?.credential.kind === 'token' && caller.credential.isHost;
    const serverUrl = (isHost && control.publicUrl) || serverUrlOf(request);
    const context = { control, caller, address, serverUrl };
    response.setHeader('cache-control', 'no-store, no-transform').setHeader('x-accel-buffering', 'no');
    const { matched } = await handler.handle(request, response, { prefix: API_PREFIX, context });
    if (!matched) sendError(response, 404, `There is no such route. ${OPENAPI_PATH} lists them.`);
  };
}
