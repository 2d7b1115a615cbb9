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
export type { ToolCall } from './call/call.js';
export type { Decision } from './call/decision.js';
export type { ServerSource } from './config/servers.js';
export { RefusalError } from './gate/refusal.js';
export { type ApprovalProxy, createProxy, type ProxyOptions } from './proxy.js';
export type { Channel } from './requests/channel.js';
export { tool } from './tools/decorator.js';
export { defineTool, type ToolOptions } from './tools/define.js';
export { ToolRegistry } from './tools/registry.js';
export type { Tool, ToolContext, ToolDefinition, ToolResult } from './tools/tool.js';
