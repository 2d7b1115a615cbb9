import type { Conditions } from '../rule.js';

const anywhere = (names: string) =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => `**/${name}`);

/** For settings of which a project's copy is shared, while the user's own may hold tokens. */
const inHomes = (names: string) => names.replace(/\S+/g, 'home/*/$& Users/*/$& root/$&');

/** Files that hold keys, tokens or passwords. */
export const SECRET_FILES: Conditions = {
  glob: anywhere(`
    .env .env.* .env-* .env_* *.env .envrc .dev.vars *.pem *.key *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.tfstate *.tfvars
    id_rsa id_dsa id_ecdsa id_ed25519 .ssh/** .gnupg/** .aws/** .azure/** .kube/** .docker/config.json .password-store/**
    .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .vault-token .s3cfg .boto .htpasswd .secrets/**
    credentials credentials.json credentials.toml credentials.yml credentials.yaml credentials.tfrc.json .credentials.json
    secrets.json secrets.yml secrets.yaml secrets.toml service-account*.json .claude.json .codex/auth.json .gemini/oauth_creds.json
    .config/gh/** .config/gcloud/** .config/op/** .config/rclone/** .local/share/keyrings/** Library/Keychains/**
    .*_history .mozilla/** .config/google-chrome/** .config/chromium/** Cookies Login?Data
    .env~ .envrc.* *.env.bak *.env.local *.p8 *.tfstate.backup *.tfvars.json .terraformrc .m2/settings.xml .gradle/gradle.properties
    .config/hub .config/glab-cli/** .config/github-copilot/** .config/doctl/** .config/sops/** huggingface/token opencode/auth.json
    huggingface/stored_tokens claude_desktop_config.json .copilot/mcp-config.json windsurf/mcp_config.json
    ${inHomes('.codex/config.toml .cursor/mcp.json .gemini/settings.json .yarnrc.yml')}
    etc/shadow etc/gshadow etc/ssh/ssh_host_*_key proc/**/environ run/secrets/**
  `),
  not: {
    glob: anywhere(`
      .env.example .env.sample .env.template .env.dist .env.*.example .envrc.example example.env sample.env
      node_modules/**/*.pem node_modules/**/*.key node_modules/**/.npmrc node_modules/**/credentials site-packages/**/*.pem
    `),
  },
};

/**
 * Files that something runs later, unasked: git, CI, a client, an editor or a shell. Their folders count too, since a
 * link or a copy in a folder's place decides what is in it. A file named HEAD makes git take its folder for a repository.
 */
export const SELF_STARTING_FILES: Conditions = {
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
    .claude/agents/** .claude/commands/** .claude/skills/*/SKILL.md .claude .codex .gemini .cursor .windsurf .gitea .forgejo .opencode .zed .vscode .github .local/bin/**
    *profile.ps1 Library/LaunchAgents/** .config/autostart/** .config/systemd/** etc/cron*/** etc/profile.d/**
  `),
};
