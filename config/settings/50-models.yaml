# Models. What is left empty or 0 comes from the profile (`outcry models list`).
models:
  # gpu, cpu or test. Empty chooses gpu when there is a 24 GB card, and else cpu.
  # OUTCRY_PROFILE overrides it.
  profile: ""
  # Your own Ollama, like http://127.0.0.1:11434. Empty uses the one that answers
  # at OLLAMA_HOST or the usual port, and else starts a private one.
  ollama: ""
  # Any Ollama model can take a role; `outcry models pull` gets it. The context is in tokens.
  fast: {model: "", context: 0}
  smart: {model: "", context: 0}
  embed: {model: "", context: 0}
  # Reads screenshots and scans. Only the gpu profile has one, qwen2.5vl:7b.
  vision: {model: "", context: 0}
  # The longest that one call to a model may take.
  timeout: 0s
