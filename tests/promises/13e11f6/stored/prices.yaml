format: 1
models:
  openai/scripted: {input: 3, output: 12}
  anthropic/judge: {input: 1, output: 5}
