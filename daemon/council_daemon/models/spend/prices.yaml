# Claude's models as the vendor documented them in December 2026, newest first within each line.
# Prices are dollars per million tokens; `cache_write` is for the five-minute cache.
# The cache prices and minimums of the 5.6 models are carried over from 5.5, unconfirmed.
# `thinks`: takes adaptive thinking and an effort. Over `long_prompt` tokens, every price is multiplied.

claude-opus-5-6: &opus
  line: opus
  input: 4
  output: 20
  cache_write: 5
  cache_read: 0.20
  cache_minimum: 512
  context: 1_000_000
  max_output: 128_000
  thinks: true

claude-opus-5-5: *opus

claude-opus-4-7:
  line: opus
  input: 5
  output: 25
  cache_write: 6.25
  cache_read: 0.50
  cache_minimum: 2048
  context: 1_000_000
  max_output: 128_000
  thinks: true

claude-sonnet-5-6: &sonnet
  line: sonnet
  input: 2
  output: 10
  cache_write: 2.50
  cache_read: 0.10
  cache_minimum: 512
  context: 1_000_000
  max_output: 128_000
  thinks: true

claude-sonnet-5-5: *sonnet

claude-sonnet-4-6:
  line: sonnet
  input: 3
  output: 15
  cache_write: 3.75
  cache_read: 0.30
  cache_minimum: 1024
  context: 1_000_000
  max_output: 128_000
  thinks: true

claude-haiku-5-5:
  line: haiku
  input: 0.10
  output: 0.50
  cache_write: 0.125
  cache_read: 0.01
  cache_minimum: 512
  context: 1_000_000
  max_output: 128_000
  thinks: true
  long_prompt: 100_000
  long_prompt_multiplier: 5

claude-haiku-4-5:
  line: haiku
  input: 1
  output: 5
  cache_write: 1.25
  cache_read: 0.10
  cache_minimum: 4096
  context: 200_000
  max_output: 64_000
  thinks: false

# Other vendors' models come from genai-prices. These rows add what its list lacks.

openrouter:openai/gpt-6.2-sol:
  input: 2
  output: 10
  cache_write: 2.50
  cache_read: 0.10
  context: 1_050_000
  long_prompt: 272_000
  long_prompt_multiplier: 2

mistral:mistral-medium-latest:
  context: 262_144

mistral:mistral-small-latest:
  context: 262_144
