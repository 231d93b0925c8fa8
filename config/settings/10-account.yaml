# Whose money Outcry trades. `outcry account` shows and changes it.
account:
  # practice: the built-in simulated broker. paper, live: Alpaca, with your keys.
  # auto means practice until there are keys, and is then rewritten as paper.
  kind: auto
  # `outcry account live` asks you to type this, and live trading needs it.
  live_acknowledgement: ""
  # A stand-in for Alpaca on this machine, such as http://127.0.0.1:8080.
  loopback_url: ""
