"""The simple built-in agents: the controls, `playbook`, `react` and `oneshot`."""
