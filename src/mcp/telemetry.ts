import type { Span } from '@opentelemetry/api';
import type { Counter, Histogram, Registry } from 'prom-client';
import type { Passage } from '../approval/tools/registry.js';
import { PROGRAM, VERSION } from '../base/about.js';
import type { JsonObject } from '../base/json/values.js';
import type { Call } from '../call/call.js';
import type { ToolResult } from '../call/tool.js';
import type { Requests } from '../inbox/requests/requests.js';
import type { Judged } from '../policy/judgement.js';
import { metaOf } from './rpc/protocol.js';
import type { Upstream } from './upstream/upstream.js';

type Passed = Passage<ToolResult>;

/** Where the OpenTelemetry API keeps the provider that a program registered. */
const OTEL_GLOBAL = Symbol.for('opentelemetry.js.api.1');
const TRACEPARENT = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})/;

interface Metrics {
  registry: Registry;
  calls: Counter<'server' | 'verdict' | 'status'>;
  answers: Histogram<'status'>;
}

/** Metrics and spans. Neither ever holds an argument, and neither costs anything until it is in use. */
export class Telemetry {
  readonly #sessions = new Set<{ upstreams: Upstream[] }>();
  readonly #spans = new Map<string, Span>();
  #metrics?: Metrics;

  constructor(private readonly requests: Requests) {}

  watch(session: { upstreams: Upstream[] }): () => void {
    this.#sessions.add(session);
    return () => this.#sessions.delete(session);
  }

  async startMetrics(): Promise<void> {
    const { Counter, Gauge, Histogram, Registry } = (await import('prom-client')).default;
    const registry = new Registry();
    const named = (name: string, help: string) => ({
      name: `mcp_approval_${name}`,
      help,
      registers: [registry],
    });
    const waiting = new Gauge({
      ...named('waiting_requests', 'Requests that wait for an answer, in the whole store.'),
      collect: async () => {
        const states = await this.requests.states().catch(() => undefined);
        waiting.set(states?.filter(({ status }) => status === 'open').length ?? Number.NaN);
      },
    });
    const connections = new Gauge({
      ...named('upstream_connections', "This process's connections to each server, by state."),
      labelNames: ['server', 'state'],
      collect: () => {
        connections.reset();
        for (const { spec, supervisor } of [...this.#sessions].flatMap(({ upstreams }) => upstreams)) {
          connections.inc({
            server: spec.name,
            state: supervisor.live ? 'up' : supervisor.lastError ? 'down' : 'starting',
          });
        }
      },
    });
    this.#metrics ??= {
      registry,
      calls: new Counter({
        ...named('calls_total', 'Tool calls, by what the rules said and what was decided.'),
        labelNames: ['server', 'verdict', 'status'],
      }),
      answers: new Histogram({
        ...named('answer_seconds', 'Time from a request opening to its answer.'),
        labelNames: ['status'],
        buckets: [1, 5, 15, 30, 60, 180, 600, 1800],
      }),
    };
  }

  async metrics(): Promise<string> {
    return (await this.#metrics?.registry.metrics()) ?? '';
  }

  decided({ id, tool }: Call, { status, judgement, asked = judgement, waitedMs }: Judged): void {
    const verdict = asked?.action;
    this.#spans.get(id)?.setAttributes({ 'mcp.approval.verdict': verdict, 'mcp.approval.status': status });
    this.#metrics?.calls.inc({ server: tool.server, status, verdict: verdict ?? 'none' });
    if (waitedMs !== undefined) this.#metrics?.answers.observe({ status }, waitedMs / 1000);
  }

  around(call: Call, params: JsonObject | undefined, run: () => Promise<Passed>): Promise<Passed> {
    return OTEL_GLOBAL in globalThis ? this.#traced(call, params, run) : run();
  }

  async #traced(
    { id, tool }: Call,
    params: JsonObject | undefined,
    run: () => Promise<Passed>,
  ): Promise<Passed> {
    const { context, SpanKind, SpanStatusCode, trace } = await import('@opentelemetry/api');
    const tracer = trace.getTracer(PROGRAM, VERSION);
    const [, traceId, spanId = '', flags = ''] = TRACEPARENT.exec(String(metaOf(params).traceparent)) ?? [];
    const parent = traceId
      ? trace.setSpanContext(context.active(), {
          traceId,
          spanId,
          traceFlags: Number.parseInt(flags, 16),
          isRemote: true,
        })
      : context.active();
    const attributes = {
      'mcp.method.name': 'tools/call',
      'gen_ai.tool.name': tool.name,
      'mcp.approval.server': tool.server,
    };
    return tracer.startActiveSpan(
      `tools/call ${tool.name}`,
      { kind: SpanKind.SERVER, attributes },
      parent,
      async (span) => {
        let failed = true;
        this.#spans.set(id, span);
        try {
          const passage = await run();
          failed = passage.status === 'ran' ? passage.value.isError === true : passage.status !== 'deferred';
          return passage;
        } finally {
          this.#spans.delete(id);
          span.setStatus({ code: failed ? SpanStatusCode.ERROR : SpanStatusCode.UNSET }).end();
        }
      },
    );
  }
}
