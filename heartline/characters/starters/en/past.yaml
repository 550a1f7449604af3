# Her own memories, from before she met you.
# - when: aged eight
#   text: I got lost at the fair, and had a wonderful time.
#   emotions: {joy: 8, fear: 4}
