import { IncomingMessage, type ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import type { Limits } from '@playbus/contracts';
import type { FastifyInstance } from 'fastify';
import { BodyRoom, FREE_BYTES } from './body-room';

/** The room, in requests of the largest size. */
const UPLOADS_AT_ONCE = 4;

function mayBeLarge({ headers }: IncomingMessage): boolean {
  return Number(headers['content-length']) > FREE_BYTES || 'transfer-encoding' in headers;
}

function paced(room: BodyRoom, request: IncomingMessage, response: ServerResponse): Readable {
  const { socket } = request;
  const body = room.enter();
  const leave = (): void => {
    socket.off('close', leave);
    body.destroy();
  };
  // An import reads the request itself, as it arrives, and never starts this stream.
  body.once('resume', () => request.pipe(body).once('close', () => request.resume()));
  // Fastify answers with the error, unless it is done with the body.
  body.on('error', () => undefined);
  response.once('close', leave);
  // The answer to a pipelined request is not closed with its connection.
  socket.once('close', leave);
  return body;
}

/** Has the large bodies of all routes share one room, each until its request is answered. */
export function paceBodies(server: FastifyInstance, { uploadBytes }: Limits): void {
  const room = new BodyRoom(UPLOADS_AT_ONCE * uploadBytes);
  setInterval(() => room.tick(), 1000).unref();
  server.addHook('preParsing', (_request, reply, payload, done) => {
    // A call in process is part of an outer request, which holds room and would wait for itself.
    const isPaced = payload instanceof IncomingMessage && mayBeLarge(payload);
    done(null, isPaced ? paced(room, payload, reply.raw) : payload);
  });
}
