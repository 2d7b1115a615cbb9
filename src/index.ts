export { type ApprovalProxy, createProxy, type ProxyOptions } from './app/proxy.js';
export { RefusalError } from './approval/refusal.js';
export type { ApprovalRequest } from './approval/request.js';
export { AiApproval, type AiApprovalOptions } from './approval/strategies/ai.js';
export { AllowlistApproval } from './approval/strategies/allowlist.js';
export { DenyApproval } from './approval/strategies/deny.js';
export { ElicitationApproval } from './approval/strategies/elicitation.js';
export { TerminalApproval } from './approval/strategies/terminal.js';
export { WebApproval } from './approval/strategies/web.js';
export { WebhookApproval } from './approval/strategies/webhook.js';
export {
  ApprovalStrategy,
  type Rule,
  type StrategyOptions,
  type StrategyTraits,
} from './approval/strategy.js';
export { tool } from './approval/tools/decorator.js';
export { defineTool, type ToolOptions } from './approval/tools/define.js';
export { ToolRegistry } from './approval/tools/registry.js';
export type { ToolCall } from './call/call.js';
export type { Decision } from './call/decision.js';
export type { ServerSource } from './call/server.js';
export type { Tool, ToolContext, ToolDefinition, ToolResult } from './call/tool.js';
export type { Channel } from './inbox/requests/channel.js';
