import { anywhere } from '../../effects/places/glob-spelling.js';
import type { Conditions } from '../rule.js';

/**
 * Files that something runs later, unasked: git, CI, a client, an editor or a shell. Their folders count too, since a
 * link or a copy in a folder's place decides what is in it. A file named HEAD makes git take its folder for a repository.
 */
export const SELF_STARTING_FILES = {
  glob: anywhere(`
    .git .git/** HEAD .gitconfig .config/git/** .gitmodules .githooks/** .husky/** .pre-commit-config.yaml
    lefthook.* .lefthook.* lefthook-local.* .lefthook-local.* .lefthook/** .lefthook-local/**
    .github/workflows/** .github/actions/** .github/hooks/** .gitlab-ci.yml .circleci/** .buildkite/** Jenkinsfile
    azure-pipelines.yml bitbucket-pipelines.yml .travis.yml .devcontainer/** .devcontainer.json
    .gitea/workflows/** .forgejo/workflows/** .drone.yml .woodpecker/** .woodpecker.y*ml
    .codex/hooks/** .gemini/hooks/** .cursor/hooks/** .windsurf/hooks.json .windsurf/hooks/**
    .mcp.json mcp.json .claude/settings.json .claude/settings.local.json .claude/hooks/** claude_desktop_config.json
    .codex/config.toml .codex/hooks.json .codex/rules/** .gemini/settings.json .cursor/hooks.json .cursor/cli.json .copilot/**
    opencode.json opencode.jsonc .opencode/plugin*/** .zed/settings.json .zed/tasks.json .vscode/settings.json .vscode/tasks.json
    proxy.config.json .profile .bashrc .bash_profile .bash_login .bash_logout .zshrc .zshenv .zprofile .zlogin .config/fish/**
    .claude/agents/** .claude/commands/** .claude/skills .claude/skills/* .claude/skills/*/SKILL.md .claude .codex .gemini .cursor .windsurf .gitea .forgejo .opencode .zed .vscode .github .local/bin/**
    .github/extensions/** .gemini/policies/** .gemini/extensions/** .gemini/commands/** .claude/plugins/** .opencode/tool*/**
    .cargo .cargo/config .cargo/config.toml .pnpmfile.?js pnpmfile.js .yarnrc .yarnrc.yml .yarn .yarn/plugins/** .yarn/releases/** bunfig.toml
    .mvn .mvn/extensions.xml .mvn/*.config .mvn/wrapper/** gradle/wrapper/** .gradle/init.* .gradle/init.d/**
    pip.conf uv.toml .lintstagedrc* lint-staged.config.* .simple-git-hooks.* .vscode/launch.json *.code-workspace
    *profile.ps1 Library/LaunchAgents/** .config/autostart/** .config/systemd/** etc/cron*/** etc/profile.d/**
  `),
  not: { glob: '**/node_modules/**' },
} satisfies Conditions;
