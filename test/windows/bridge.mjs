// Runs inside Wine, where a Unix pipe cannot be a standard stream. Starts a command, and joins it to the test's port.
import { spawn } from 'node:child_process';
import { connect } from 'node:net';

const { port, command, args, cwd, env } = JSON.parse(Buffer.from(process.argv[2], 'base64url'));
const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true });
const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
socket.pipe(child.stdin).on('error', () => {});
child.stdout.pipe(socket, { end: false });
child.stderr.pipe(process.stderr);
child.on('close', (code) => socket.end(() => process.exit(code)));
