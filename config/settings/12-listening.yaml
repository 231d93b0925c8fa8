# Which speech is meant for Outcry. Typed turns always are.
listening:
  # open: a command needs no wake word to ask a question or stage an order.
  # wake-word: a turn starts with the wake word.
  # push-to-talk: a turn is spoken with the talk button held.
  # auto: open on practice and paper, wake-word on live.
  # "Halt trading", "autopilot off" and the answer to a read-back are heard in all of them.
  mode: auto
