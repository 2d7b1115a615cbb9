import { type Launch, POWERSHELL, startSystemProgram } from './programs.js';

const TITLE = 'Approval needed';

/** The script is fixed. The text reaches it as an argument or a variable, so it can never be run. */
const WINDOWS_SCRIPT = [
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing',
  '$icon = New-Object System.Windows.Forms.NotifyIcon',
  '$icon.Icon = [System.Drawing.SystemIcons]::Information',
  '$icon.Visible = $true',
  `$icon.ShowBalloonTip(8000, '${TITLE}', $env:APPROVAL_NOTIFICATION, 'Info')`,
  'Start-Sleep 8',
  '$icon.Dispose()',
].join('; ');

export function notifierFor(platform: NodeJS.Platform, text: string): Launch {
  if (platform === 'darwin') {
    const script = ['on run argv', `display notification (item 1 of argv) with title "${TITLE}"`, 'end run'];
    return { command: '/usr/bin/osascript', args: [...script.flatMap((line) => ['-e', line]), '--', text] };
  }
  if (platform === 'win32') {
    return {
      command: POWERSHELL,
      args: ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_SCRIPT],
      env: { APPROVAL_NOTIFICATION: text },
    };
  }
  // Notification daemons read markup, and notify-send reads backslash escapes.
  const plain = text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\\', '\\\\');
  return { command: 'notify-send', args: ['--app-name=mcp-approval-proxy', '--', TITLE, plain] };
}

export function notifyDesktop(text: string, onError: (error: Error) => void): void {
  startSystemProgram(notifierFor(process.platform, text)).on('error', onError).unref();
}
