# What Outcry answers to.
words:
  # One to three words that seldom come up in talk.
  wake_word: computer
  # Your own names for symbols, or what Whisper writes when you say one:
  #   aliases:
  #     big blue: IBM
  aliases: {}
