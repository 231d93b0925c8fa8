# The dashboard. `outcry dashboard` opens it.
dashboard:
  # If the port is taken, the next free one is used. Any address other than
  # loopback is served without encryption; an ssh tunnel is the safer way in.
  listen: 127.0.0.1:8700
  # Host names that a browser may use, besides localhost and the address above.
  hosts: []

# Warnings, news and word of what happens while you are away.
watch:
  # How many trading days ahead to warn of earnings, ex-dividend dates and expiry.
  warn_days: 2
  # Speak new headlines on held and watched names. They are always on the screen.
  speak_news: false
  # A shell command of your own, run once for each notice with its text on
  # standard input. For example: mail -s Outcry me@example.com
  notify: ""
  # The notices that it gets. The others are order, position, health, job, robo, warning and news.
  notify_on: [fill, stuck_exit, halt, assignment, restart, alarm, alert]
