format: 1
models:                       # dollars for a million tokens
  openai/my-finetune: {input: 3, output: 12, cached_input: 0.3, cache_write: 3.75}
  openai/on-our-own-gpu: {input: 0, output: 0}
