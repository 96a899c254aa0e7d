"""Host plugins and the hook runtime."""
