import { Text } from './text.js';

export function ErrorNote({ children }: { children: string }) {
  return (
    <p class="error" role="alert">
      <Text>{children}</Text>
    </p>
  );
}
