"""The terminal viewer, driven through tmux as its user would drive it."""
