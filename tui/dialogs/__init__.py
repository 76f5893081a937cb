"""Questions and prompts. While one is open it takes all typing."""
