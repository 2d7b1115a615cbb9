import { createInterface } from 'node:readline';
import { createParser } from 'eventsource-parser';
import { onTestFinished } from 'vitest';
import { referee } from './protocol.js';
import { until } from './sandbox.js';

const KEY = 'io.modelcontextprotocol/';
const MODERN = '2026-07-28';
export const ERAS = ['legacy', 'modern'];

export const textOf = (result) => result.content.map((block) => block.text).join('\n');
export const approvalOf = (result) => result._meta?.['mcp-approval-proxy/approval'];
export const statusOf = (result) => approvalOf(result)?.status ?? (result.isError ? 'error' : 'ran');
export const accept = (decision, more = {}) => ({ action: 'accept', content: { decision, ...more } });

/** A client that sends exactly what a test tells it to. `answer(method, params)` replies to questions. */
export class ScriptedClient {
  received = [];
  lines = [];
  questions = [];
  hello;
  child;
  url;
  session;
  #waiting = new Map();
  #streams = new Map();
  #requests = new Map();
  #nextId = 1;

  constructor({
    era = 'legacy',
    name = 'test-client',
    answer = undefined,
    capabilities = answer ? { elicitation: {} } : {},
    headers = {},
    version = '2025-11-25',
  } = {}) {
    Object.assign(this, { era, name, answer, capabilities, headers, version });
    referee(() => this.lines.map((line) => ({ era, line, requestOf: (id) => this.#requests.get(id) })));
  }

  overStdio(child) {
    this.child = child;
    createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line));
    child.on('close', () => {
      for (const settle of this.#waiting.values())
        settle({ error: { message: `The proxy exited. ${child.log.slice(-500)}` } });
    });
    return this;
  }

  overHttp(url) {
    this.url = url;
    onTestFinished(() => {
      for (const stream of this.#streams.values()) stream.abort();
    });
    return this;
  }

  async open({ listen = true } = {}) {
    const clientInfo = { name: this.name, version: '1' };
    if (this.era === 'modern') this.hello = await this.request('server/discover');
    else {
      this.hello = await this.request('initialize', {
        protocolVersion: this.version,
        capabilities: this.capabilities,
        clientInfo,
      });
      await this.send({ method: 'notifications/initialized' });
      if (this.url && listen) this.#fetch('standalone', { method: 'GET' }).catch(() => {});
    }
    return this;
  }

  /** Makes sure that news of the tool list and of these resources arrives. */
  async listen(uris = []) {
    if (this.era === 'legacy')
      return Promise.all(uris.map((uri) => this.request('resources/subscribe', { uri })));
    this.begin('subscriptions/listen', {
      notifications: { toolsListChanged: true, resourceSubscriptions: uris },
    });
    return this.notified('notifications/subscriptions/acknowledged');
  }

  async #fetch(key, init) {
    const controller = new AbortController();
    this.#streams.set(key, controller);
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(this.session && { 'mcp-session-id': this.session }),
      ...init.headers,
      ...this.headers,
    };
    const response = await fetch(typeof this.url === 'function' ? this.url() : this.url, {
      ...init,
      headers,
      signal: controller.signal,
    });
    this.session ??= response.headers.get('mcp-session-id') ?? undefined;
    if (response.headers.get('content-type')?.includes('event-stream')) {
      const parser = createParser({ onEvent: ({ data }) => this.#receive(data) });
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) parser.feed(chunk);
    } else if (response.status !== 202) this.#receive(await response.text(), key, response.status);
    this.#streams.delete(key);
  }

  async #receive(line, key = undefined, status = undefined) {
    const message = JSON.parse(line);
    this.lines.push(line);
    this.received.push(message);
    if (!message.method) return this.#waiting.get(message.id ?? key)?.({ ...message, status });
    if (message.id !== undefined)
      await this.send({ id: message.id, result: await this.#reply(message) }).catch(() => {});
  }

  #reply({ method, params }) {
    this.questions.push({ method, params });
    return this.answer(method, params);
  }

  async send(message, text = JSON.stringify({ jsonrpc: '2.0', ...message })) {
    if (!this.url) return void this.child.stdin.write(`${text}\n`);
    const name = message.params?.name ?? message.params?.uri ?? message.params?.taskId;
    const headers =
      this.era === 'modern'
        ? { 'mcp-protocol-version': MODERN, 'mcp-method': message.method, ...(name && { 'mcp-name': name }) }
        : {};
    await this.#fetch(message.method ? message.id : Symbol(), { method: 'POST', body: text, headers });
  }

  /** Sends one request. `edit` may rewrite its text. `reply` resolves to the whole reply message. */
  begin(method, params = {}, edit = (text) => text) {
    const id = this.#nextId++;
    const envelope = {
      [`${KEY}protocolVersion`]: MODERN,
      [`${KEY}clientCapabilities`]: this.capabilities,
      [`${KEY}clientInfo`]: { name: this.name, version: '1' },
    };
    const message = {
      jsonrpc: '2.0',
      id,
      method,
      params: this.era === 'modern' ? { ...params, _meta: { ...envelope, ...params._meta } } : params,
    };
    const reply = new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#requests.set(id, { method, params: { task: params.task } });
      const lost = (error) => resolve({ error: { message: `The stream ended: ${error}` } });
      this.send(message, edit(JSON.stringify(message))).then(() => this.url && lost('early'), lost);
    });
    const cancel = async () =>
      this.url && this.era === 'modern'
        ? this.leave(id)
        : this.send({ method: 'notifications/cancelled', params: { requestId: id } });
    return { id, reply, cancel };
  }

  leave(id) {
    this.#streams.get(id).abort();
  }

  /** One round trip. */
  async once(method, params = {}) {
    const { result, error, status } = await this.begin(method, params).reply;
    if (error) throw Object.assign(new Error(error.message), error, { status });
    return result;
  }

  /** Answers `input_required` results and retries, as a modern client does. */
  async request(method, params = {}) {
    let result = await this.once(method, params);
    while (result.resultType === 'input_required') {
      const inputResponses = {};
      for (const [key, question] of Object.entries(result.inputRequests))
        inputResponses[key] = await this.#reply(question);
      result = await this.once(method, { ...params, inputResponses, requestState: result.requestState });
    }
    return result;
  }

  call(name, args = {}, more = {}) {
    const result = this.request('tools/call', { name, arguments: args, ...more });
    // A test may end with a call still held.
    result.catch(() => {});
    return result;
  }

  async callJson(name, args = {}, more = {}) {
    return JSON.parse(textOf(await this.call(name, args, more)));
  }

  async toolNames() {
    return (await this.request('tools/list')).tools.map(({ name }) => name);
  }

  notifications(method) {
    return this.received.filter((message) => message.method === method).map(({ params }) => params ?? {});
  }

  notified(method) {
    return until(() => this.notifications(method).at(-1));
  }
}

/** Starts the built proxy, and connects to it. */
export async function connect(box, { transport = 'stdio', args = [], listen = true, ...options } = {}) {
  const client = new ScriptedClient(options);
  if (transport === 'stdio') return client.overStdio(box.spawn(['run', ...args])).open();
  client.child = await box.serveHttp('0', ...args);
  return client.overHttp(client.child.url).open({ listen });
}
